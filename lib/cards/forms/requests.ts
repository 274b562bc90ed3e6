import { z } from "zod";
import { withoutRemoved } from "@/lib/cards/attachments";
import { Refusal } from "@/lib/model/errors";
import * as field from "@/lib/model/fields";
import { clip, plural } from "@/lib/model/format";
import { type RequestView, requestView } from "@/lib/model/forms";
import { isOutput } from "@/lib/model/handoffs";
import { handoffJson } from "@/lib/model/json-columns";
import type { Status } from "@/lib/model/statuses";
import { epoch } from "@/lib/model/time";
import { boardScope, type Context, read } from "@/lib/platform/context";
import type { Card } from "@/lib/platform/db";
import { serveEvents } from "@/lib/platform/events";
import { standingOf, stepOf } from "./plain-words";

const STEPS_SHOWN = 12;
const TEXT_CHARACTERS = 8000;

const leftOut = (count: number): string => `\n[… ${plural(count, "more character")} on the card …]\n`;

export const listRequests = read({
  summary: "List what the caller has asked for, newest first, in plain words",
  route: "GET /requests",
  access: ["read"],
  input: z.strictObject({
    board: field.boardSlug.optional(),
    before: field.rowId.optional().describe("`next` of the page before"),
    limit: z.int().min(1).max(100).default(25),
  }),
  output: z.object({ items: z.array(requestView), next: z.int().nullable() }),
  async run(ctx, { board, before, limit }) {
    const { personId, tenant } = ctx.actor;
    if (personId === undefined) {
      throw new Refusal("forbidden", "Only a person has requests. Sign in, or set MUSTER_TOKEN to a person's token.");
    }
    const cards = await ctx.db.card.findMany({
      where: {
        requesterId: personId,
        seq: { lt: before },
        hiddenAt: null,
        tenant,
        // Through the relation, so that SQLite walks the requester's index and not the board's.
        board: { slug: boardScope(ctx.actor, board).boardSlug },
        // The parts that a request was split into show only while one has a question.
        OR: [{ originId: null }, { holdClearer: "requester" }],
      },
      omit: { body: true },
      orderBy: { seq: "desc" },
      take: limit + 1,
    });
    const items = await Promise.all(cards.slice(0, limit).map((card) => toRequestView(ctx, card)));
    return { items, next: cards.length > limit ? (items.at(-1)?.seq ?? null) : null };
  },
});

async function toRequestView(ctx: Context, card: Omit<Card, "body">): Promise<RequestView> {
  const [state, words] = standingOf(card);
  const moves = await ctx.db.event.findMany({
    where: { cardId: card.id, status: { not: null } },
    orderBy: { id: "desc" },
    take: STEPS_SHOWN,
  });
  return {
    id: card.id,
    seq: card.seq,
    board: card.boardSlug,
    title: card.title,
    status: card.status as Status,
    status_since: epoch(card.statusSince),
    state,
    words,
    question: state === "needs_you" ? card.holdReason : null,
    ...(state === "done" ? await outcomeOf(ctx, card) : { result: null, result_is_output: false, files: [] }),
    reason: state === "cancelled" ? await reasonForClosing(ctx, card) : null,
    history: (await serveEvents(ctx, moves.reverse())).flatMap((event) => {
      const step = stepOf(event, state === "done");
      return step === null ? [] : { at: event.created_at, words: step };
    }),
    created_at: epoch(card.createdAt),
  };
}

async function outcomeOf(
  ctx: Context,
  card: Omit<Card, "body">,
): Promise<Pick<RequestView, "result" | "result_is_output" | "files">> {
  const handoff = card.handoffId === null ? null : await ctx.db.handoff.findUnique({ where: { id: card.handoffId } });
  const texts = [...new Set([handoff?.summary, card.result])].filter(Boolean);
  const artifacts = await withoutRemoved(ctx, handoff ? handoffJson.artifacts.read(handoff) : []);
  const byCommand =
    handoff !== null && (await ctx.db.direct.has("Lane", { name: handoff.submittedBy, kind: "command" }));
  return {
    result: texts.length > 0 ? clip(texts.join("\n\n"), TEXT_CHARACTERS, { head: 0.5, mark: leftOut }) : null,
    result_is_output:
      handoff !== null && isOutput({ kind: handoff.kind, checks: handoffJson.checks.read(handoff) }, byCommand),
    files: artifacts.map(({ attachment_id: id, filename }) => ({ id, filename })),
  };
}

/** From the comment that was made of it, which follows its author's edits. */
async function reasonForClosing(ctx: Context, { id, statusSince }: Omit<Card, "body">): Promise<string | null> {
  const comment = await ctx.db.comment.findFirst({
    where: { cardId: id, move: { in: ["archive", "reject"] }, createdAt: { gte: statusSince } },
    select: { body: true },
  });
  return comment?.body || null;
}
