import { z } from "zod";
import {
  type CardRow,
  mayWork,
  noteOnCard,
  requireMove,
  requireNoSubmission,
  requireOpenGate,
  type Standing,
  takeBack,
  toCardView,
} from "@/lib/cards";
import { Refusal } from "@/lib/model/errors";
import * as field from "@/lib/model/fields";
import { firstLine } from "@/lib/model/format";
import type { Submission } from "@/lib/model/handoffs";
import { runJson } from "@/lib/model/json-columns";
import { LIMITS } from "@/lib/model/limits";
import { cardView } from "@/lib/model/views/card";
import { type Context, NotedRefusal, requirePermission, type WriteContext } from "@/lib/platform/context";
import type { Board, Run } from "@/lib/platform/db";
import { collectArtifacts, standInsFor } from "./artifacts";
import { applyHandoff, type handoffFields } from "./handoff";
import { needsChecking, passToRunner, requireCheckable, requireGateIfCritical } from "./outside";
import { requireVerdict } from "./verdict";

export const handoffResult = cardView.extend({
  handoff: z
    .enum(["submitted", "applied"])
    .describe("A submitted hand-off is applied once its worker has stopped and its checks have passed"),
});

interface HandoffInput extends z.output<typeof handoffFields> {
  kind: "complete" | "review";
  reviewer?: string | null;
  force?: boolean;
}

export async function submitHandoff(
  ctx: WriteContext,
  { card, board }: { card: CardRow; board: Board },
  standing: Standing,
  input: HandoffInput,
): Promise<z.output<typeof handoffResult>> {
  const { run, isWorker } = standing;
  await requireMayHandOff(ctx, { card, board }, standing, input);
  requireVerdict(card, input.metadata);
  await verifyCreatedCards(ctx, card, input.created_cards);
  const submission = toSubmission(ctx, input);

  if (run?.host && isWorker) {
    await storeSubmission(ctx, card, run, submission);
    return { ...toCardView(card), handoff: "submitted" };
  }
  const standIns = await standInsFor(ctx, card.id, submission.artifacts);
  const attached = standIns.map(({ declared, attachment }) => ({ declared, attachment_id: attachment.id }));
  const evidence = await collectArtifacts(ctx, card.id, submission.artifacts, attached);
  const failed = evidence.checks.find((check) => !check.passed);
  if (failed) throw new Refusal("conflict", failed.detail, { field: "artifacts" });
  if (await needsChecking(ctx, card, board)) {
    const idle = run && !isWorker ? await takeBack(ctx, card, "a hand-off was forced") : card;
    const passed = await passToRunner(ctx, idle, isWorker ? run : null);
    await storeSubmission(ctx, passed.card, passed.run, { ...submission, attached });
    return { ...toCardView(passed.card), handoff: "submitted" };
  }
  const free = run && !isWorker ? await takeBack(ctx, card, "a hand-off was forced") : card;
  return { ...toCardView(await applyHandoff(ctx, free, board, submission, evidence)), handoff: "applied" };
}

/** Hands off a card whose work Muster itself does, when that host makes its checkout. */
export async function handOffForMuster(
  ctx: WriteContext,
  ready: CardRow,
  host: string,
  summary: string,
): Promise<CardRow> {
  const { card, run } = await passToRunner(ctx, ready, null, host);
  await storeSubmission(
    ctx,
    card,
    run,
    toSubmission(ctx, { kind: "review", summary, artifacts: [], created_cards: [] }),
  );
  return card;
}

export async function requireMayHandOff(
  ctx: Context,
  { card, board }: { card: CardRow; board: Board },
  { run, isWorker }: Standing,
  input: Pick<HandoffInput, "kind" | "force">,
): Promise<void> {
  if (!isWorker && !mayWork(ctx.actor, card))
    requirePermission(ctx.actor, ["route"], "hand off a card that is not theirs");
  if (card.status === "todo" || card.status === "running") await requireOpenGate(ctx, card);
  requireMove(card, input.kind === "review" ? "request_review" : "complete");
  if (card.queue === "review")
    throw new Refusal("conflict", `${card.id} is under review. Approve it or request changes.`);
  if (run && !isWorker && !input.force) {
    throw new Refusal(
      "conflict",
      `${card.id} is being worked on by ${run.claimedBy} (run ${run.id}). That run must be stopped for you to hand off in its place.`,
      { flag: "--force" },
    );
  }
  requireGateIfCritical(card, board);
  const supervised = run?.host && isWorker;
  if (!supervised && (await needsChecking(ctx, card, board))) requireCheckable(card, run);
}

/** Stores a hand-off before it is checked. From here on it is durable: a runner that starts later picks it up. */
async function storeSubmission(ctx: WriteContext, card: CardRow, run: Run, submission: Submission): Promise<void> {
  const stored = runJson.submission.write(submission);
  if (run.submission === stored) return;
  requireNoSubmission({ run, isWorker: true });
  await ctx.db.run.update({ where: { id: run.id }, data: { submission: stored }, select: { id: true } });
  const payload = { kind: submission.kind, summary: submission.summary && firstLine(submission.summary, 400) };
  await noteOnCard(ctx, card, { event: "submitted", payload, runId: run.id });
}

export function declaredArtifacts(input: Pick<HandoffInput, "artifacts" | "metadata">): string[] {
  const listed = z.array(field.path).safeParse(input.metadata?.artifacts).data ?? [];
  const artifacts = [...new Set([...input.artifacts, ...listed.filter((entry) => !/^\w+:\/\//.test(entry))])];
  if (artifacts.length > LIMITS.artifacts) {
    throw new Refusal("too_large", `A hand-off is limited to ${LIMITS.artifacts} artifacts. Put them in an archive.`);
  }
  return artifacts;
}

function toSubmission({ actor }: Context, input: HandoffInput): Submission {
  return {
    kind: input.kind,
    summary: input.summary ?? null,
    result: input.result ?? null,
    metadata: input.metadata ?? null,
    artifacts: declaredArtifacts(input),
    reviewer: input.reviewer ?? null,
    by: { name: actor.name, key: actor.key },
  };
}

async function verifyCreatedCards(ctx: Context, card: CardRow, ids: string[]): Promise<void> {
  if (ids.length === 0) return;
  const real = await ctx.db.card.findMany({
    where: {
      id: { in: ids },
      boardSlug: card.boardSlug,
      OR: [{ createdByKey: ctx.actor.key }, { parentLinks: { some: { parentId: card.id } } }],
    },
    select: { id: true },
  });
  const known = new Set(real.map((found) => found.id));
  const phantoms = ids.filter((id) => !known.has(id));
  if (phantoms.length === 0) return;
  const payload = { phantom_cards: phantoms.slice(0, 10) };
  throw new NotedRefusal(
    "conflict",
    `created_cards names ${phantoms.slice(0, 10).join(", ")}, which you did not create and which is no child of ${card.id}. ` +
      "Create those cards first, or leave them out.",
    { field: "created_cards" },
    (later) => noteOnCard(later, card, { event: "completion_blocked_hallucination", payload }),
  );
}
