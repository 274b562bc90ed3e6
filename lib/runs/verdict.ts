import {
  addComment,
  type CardRow,
  loadCard,
  moveCard,
  noteOnCard,
  type RunEnding,
  reconsider,
  reopenCard,
} from "@/lib/cards";
import { recordOutcome } from "@/lib/learning/skills";
import type { Metadata } from "@/lib/model/fields";
import type { WriteContext } from "@/lib/platform/context";

/** The verdict in a hand-off's metadata, under Hermes' key. */
export function verdictOf(metadata: Metadata | null | undefined): "pass" | "fail" | null {
  const said = String(metadata?.gate ?? "")
    .trim()
    .toLowerCase();
  if (/^pass(ed)?$/.test(said)) return "pass";
  return /^fail(ed)?$/.test(said) ? "fail" : null;
}

interface FailedCheck {
  findings: string;
  runId: number;
  ending: RunEnding;
  handoffId: number;
}

/** A verifier that finishes with a failing verdict has not succeeded, so it releases none of its children. */
export async function applyFailingVerdict(ctx: WriteContext, card: CardRow, check: FailedCheck): Promise<CardRow> {
  const { findings, runId, ending, handoffId } = check;
  const reviewed = await reviewedParent(ctx, card);
  if (reviewed) {
    const payload = { parent: reviewed.id, reason: findings };
    const waiting = await moveCard(ctx, card, {
      move: "wait_for_parent",
      to: "todo",
      event: "verdict_failed",
      payload,
      runId,
      ending,
      set: { handoffId },
    });
    await addComment(ctx, reviewed, { body: findings, move: "request_changes" });
    await recordOutcome(ctx, reviewed.id, "changes_requested");
    await reopenCard(ctx, reviewed, { reason: findings, reviewer: card.id });
    return reconsider(ctx, waiting);
  }
  const held = await moveCard(ctx, card, {
    move: "block",
    to: "blocked",
    event: "verdict_failed",
    payload: { reason: findings },
    runId,
    ending,
    set: {
      handoffId,
      holdKind: "needs_input",
      holdClearer: "orchestrator",
      holdReason: `The check failed: ${findings}`,
    },
  });
  for (const { childId } of await ctx.db.link.findMany({ where: { parentId: card.id, kind: "gates" } })) {
    await noteOnCard(
      ctx,
      { id: childId, boardSlug: card.boardSlug },
      { event: "parent_failed_check", payload: { parent: card.id } },
    );
  }
  return held;
}

async function reviewedParent(ctx: WriteContext, card: CardRow): Promise<CardRow | null> {
  if (card.reviewsId === null) return null;
  const link = await ctx.db.link.findFirst({
    where: { parentId: card.reviewsId, childId: card.id, kind: "gates", parent: { status: "done" } },
  });
  return link && loadCard(ctx, { id: link.parentId });
}
