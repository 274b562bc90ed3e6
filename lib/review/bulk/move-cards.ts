import { z } from "zod";
import * as cards from "@/lib/cards";
import { requireAssignee } from "@/lib/cards/forms";
import { describeRefusedDrop, dropMoves, isPlainMove, MOST_MOVED, type PlainMove } from "@/lib/model/drops";
import { isRefusal, Refusal } from "@/lib/model/errors";
import * as field from "@/lib/model/fields";
import { STATUSES, type Status } from "@/lib/model/statuses";
import { cardFace } from "@/lib/model/views/card";
import { requirePermission, type WriteContext, write } from "@/lib/platform/context";
import { reopenReview } from "@/lib/review";
import { blockCard, editCard } from "@/lib/runs";

/** An operation on one card, called within this one's transaction and under its own rules. */
interface Step {
  summary: string;
  access: Parameters<typeof requirePermission>[1] | "public";
  input: z.ZodType;
  run(ctx: WriteContext, input: unknown, prepared: undefined): Promise<unknown>;
}

const STEPS: Record<PlainMove, Step> = {
  promote: cards.promoteCard,
  unblock: cards.unblockCard,
  reclaim: cards.reclaimCard,
  reopen_review: reopenReview,
  reopen: cards.reopenDoneCard,
  shelve: cards.shelveCard,
  schedule: cards.scheduleCard,
  block: blockCard,
  archive: cards.archiveCard,
};

const change = z.strictObject({
  board: field.boardSlug.optional(),
  ids: z.array(field.cardId).min(1).max(MOST_MOVED).describe(`Up to ${MOST_MOVED} cards`),
  to: z.enum(STATUSES).optional().describe("The column. Each card makes the move that leads there"),
  from: z
    .record(field.cardId, z.enum(STATUSES))
    .default({})
    .describe("By id: refuse unless the card still has this status"),
  assignee: field.name.nullish().describe("Null clears it"),
  priority: field.priority.optional(),
  reason: field.note.optional().describe("Kept as a comment"),
  wake_at: field.instant
    .optional()
    .describe("For the column scheduled: when to wake them, as an ISO time with its offset"),
});
type Change = z.output<typeof change>;

export const moveCards = write({
  summary: "Move, assign or reprioritise several cards. All of them change, or none",
  route: "POST /moves",
  access: ["tend", "route", "review"],
  guard: cards.cardsGuard,
  input: change,
  output: z.array(cardFace),
  async run(ctx, input) {
    const { to, assignee, priority, wake_at } = input;
    if (to === undefined && assignee === undefined && priority === undefined) {
      throw new Refusal("invalid", "Give a column to move to, an assignee or a priority.");
    }
    if (wake_at && to !== "scheduled") {
      throw new Refusal("invalid", "wake_at goes with the column scheduled.", { field: "wake_at" });
    }
    const ids = [...new Set(input.ids)];
    // All cards are checked before any is moved, since moving a parent may move its child too.
    for (const id of ids) requireUnmoved(await cards.loadCard(ctx, { id, board: input.board }), input.from[id]);
    for (const id of ids) {
      await changeCard(ctx, id, input).catch((error: unknown) => {
        if (ids.length === 1 || !isRefusal(error)) throw error;
        const details = { ...error.details, cards: [id, ...(error.details.cards ?? [])] };
        throw new Refusal(error.code, `No card was changed, because of ${id}. ${error.message}`, details);
      });
    }
    return cards.loadFaces(ctx, { where: { id: { in: ids } } });
  },
});

function requireUnmoved(card: cards.CardRow, seen: Status | undefined): void {
  if (seen === undefined || seen === card.status) return;
  throw new Refusal("conflict", `${card.id} has moved from ${seen} to ${card.status} meanwhile.`, { cards: [card.id] });
}

async function changeCard(ctx: WriteContext, id: string, input: Change): Promise<void> {
  const { to, assignee, priority, reason, wake_at } = input;
  const { status, assignee: present } = await cards.loadCard(ctx, { id });
  if (assignee && assignee !== present) await requireAssignee(ctx, assignee, "assignee");
  if (to !== undefined && to !== status) {
    await take(ctx, STEPS[plainMove(id, status, to)], {
      id,
      reason,
      ...(wake_at && { wake_at: wake_at.toISOString() }),
    });
  }
  if (assignee !== undefined) await take(ctx, cards.assignCard, { id, assignee });
  if (priority !== undefined) await take(ctx, editCard, { id, priority });
}

function plainMove(id: string, from: Status, to: Status): PlainMove {
  const moves = dropMoves(from, to);
  const plain = moves.find(isPlainMove);
  if (plain) return plain;
  const verb = moves[0]?.replace("_", "-");
  const why = verb ? `That is done one card at a time, with \`${verb}\`.` : describeRefusedDrop(to);
  throw new Refusal("conflict", `${id} cannot go from ${from} to ${to}. ${why}`);
}

function take(ctx: WriteContext, step: Step, input: object): Promise<unknown> {
  if (step.access !== "public") requirePermission(ctx.actor, step.access, "make this change");
  const { reason, ...rest } = input as { reason?: string };
  return step.run(ctx, step.input.parse(reason?.trim() ? input : rest), undefined);
}
