import { type CardChanges, type CardRow, consequenceOf, gatesOf } from "@/lib/cards";
import { policyOf } from "@/lib/cards/boards";
import { cardJson } from "@/lib/model/json-columns";
import { formatUtc } from "@/lib/model/local-times";
import type { LandingState } from "@/lib/model/repositories";
import type { Status } from "@/lib/model/statuses";
import type { Context } from "@/lib/platform/context";
import type { Board, Card } from "@/lib/platform/db";

/** What ties a card to its runs, its workspace and the other cards of its board. All else is copied. */
export const LEFT_BEHIND = {
  currentRunId: null,
  stoppingRunId: null,
  createdByRunId: null,
  handoffId: null,
  idempotencyKey: null,
  originId: null,
  rootId: null,
  unroutable: false,
  awaitedId: null,
  sessionId: null,
  workspaceHost: null,
} satisfies CardChanges;

export function isFinished(card: Pick<Card, "status">): boolean {
  return card.status === "done" || card.status === "archived";
}

/** What the old board asked of the card is written on the copy, and the new board's policy can only add to it. */
export async function checksOf(ctx: Context, card: CardRow, from: Board, to: Board): Promise<CardChanges> {
  const gates = await gatesOf(ctx, card);
  const consequence = consequenceOf(card, from);
  const review = card.review ?? (policyOf(from).review === "always" ? true : null);
  return {
    gates: cardJson.gates.write(gates),
    consequence: consequence === "routine" ? card.consequence : consequence,
    review: review === false && policyOf(to).review === "always" ? null : review,
  };
}

export function workspaceOf(card: CardRow, id: string): CardChanges {
  if (card.workspaceKind === "dir") return {};
  // Git checks a branch out in one worktree only.
  const ownBranch = card.branchName === `wt/${card.id}` && { branchName: `wt/${id}`, baseCommit: null };
  return { workspacePath: null, ...ownBranch };
}

/** A landing that is queued, open or failed is the original's. The copy's work lands only when someone asks for that. */
export function landingOf({ landing, completedAt }: CardRow): LandingState | null {
  if (landing === null || completedAt === null) return null;
  return landing === "landed" ? "landed" : "unlanded";
}

export interface Parents {
  /** Unfinished, and on the new board too. */
  along: Pick<Card, "status">[];
  /** Unfinished, and with no counterpart there. */
  behind: string[];
}

/** The copy stands where the original does, unless it could then start when the original could not. */
export function standingOf(card: CardRow, parents: Parents): CardChanges & { status: Status } {
  if (isFinished(card) || card.reference) return { status: card.status };
  const orphaned = parents.along.some((parent) => parent.status === "archived");
  if (card.status === "triage") return { status: "triage", orphaned };
  const reason = whyHeld(card, parents.behind);
  if (card.status === "blocked") {
    return { status: "blocked", orphaned, holdReason: [card.holdReason, reason].filter(Boolean).join("\n\n") };
  }
  if (reason) {
    const hold = { holdKind: "needs_input", holdClearer: "orchestrator", holdReason: reason };
    return { status: "blocked", orphaned, wakeAt: null, notBefore: null, ...hold };
  }
  if (card.status === "scheduled" || card.status === "review") return { status: card.status, orphaned };
  return { status: parents.along.length > 0 ? "todo" : card.queue, orphaned };
}

function whyHeld(card: CardRow, behind: string[]): string | null {
  const reasons = [
    card.status === "running" && `The original, ${card.id}, was being worked on when it was copied.`,
    behind.length > 0 && `The original waits for ${behind.join(", ")}, which was unfinished and was not copied.`,
    behind.length > 0 && card.wakeAt && `It was scheduled for ${formatUtc(card.wakeAt)}.`,
  ];
  return reasons.filter(Boolean).join(" ") || null;
}
