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
import { Refusal } from "@/lib/model/errors";
import type { Metadata } from "@/lib/model/fields";
import { verdictOf } from "@/lib/model/verdicts";
import type { WriteContext } from "@/lib/platform/context";

/** Refuses a verifier's hand-off that gives no verdict. */
export function requireVerdict(card: CardRow, metadata: Metadata | null | undefined): void {
  if (!card.verifier || verdictOf(metadata) !== null) return;
  throw new Refusal(
    "invalid",
    `${card.id} is a check, so its hand-off needs the metadata {"gate": "pass"} or {"gate": "fail"}.`,
    { field: "metadata" },
  );
}

const PLAIN_WORDS = /^[\p{L}\d ,.:;!?']*$/u;

interface FailedCheck {
  findings: string;
  runId: number;
  ending: RunEnding;
  handoffId: number;
}

/** A verifier that finishes with a failing verdict has not succeeded, so it releases none of its children. */
export async function applyFailingVerdict(ctx: WriteContext, card: CardRow, check: FailedCheck): Promise<CardRow> {
  const { findings, runId, ending, handoffId } = check;
  // Comments and holds are Markdown, where a command's output keeps its characters only as a code block.
  const { claimedBy } = await ctx.db.direct.get("Run", { id: runId });
  const printed =
    !PLAIN_WORDS.test(findings) && (await ctx.db.direct.has("Lane", { name: claimedBy, kind: "command" }));
  const markdown = printed ? findings.replace(/^/gm, "    ") : findings;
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
    await addComment(ctx, reviewed, { body: markdown, move: "request_changes" });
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
      holdReason: `The check failed:${printed ? "\n\n" : " "}${markdown}`,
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
