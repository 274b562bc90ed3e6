import { type CardRow, consequenceOf, hasContract, needsJudge, storedGates } from "@/lib/cards";
import { LOCAL_HOST } from "@/lib/model/access";
import { Refusal } from "@/lib/model/errors";
import { RUNNER_LEASE_SECONDS } from "@/lib/model/time";
import type { Context, WriteContext } from "@/lib/platform/context";
import type { Board, Run } from "@/lib/platform/db";
import { randomHex } from "@/lib/platform/system/random";
import { openRun } from "./claim";

/** Whether a hand-off on this card has to be frozen or checked by a runner. */
export async function needsChecking(ctx: Context, card: CardRow, board: Board): Promise<boolean> {
  const hasWorktree = card.repoPath !== null && card.workspaceHost !== null;
  return hasWorktree || storedGates(card).length > 0 || hasContract(card) || needsJudge(ctx, card, board);
}

export function requireGateIfCritical(card: CardRow, board: Board): void {
  if (consequenceOf(card, board) !== "critical" || storedGates(card).length > 0) return;
  throw new Refusal(
    "conflict",
    `${card.id} is critical, and has no gate. An orchestrator must add one before it can be handed off.`,
  );
}

/** Checks need the workspace to themselves, so no supervised worker may be in it. */
export function requireCheckable(card: CardRow, run: Run | null): void {
  if (run?.host) {
    throw new Refusal(
      "conflict",
      `The checks of ${card.id} cannot run while its worker does. Reclaim the card or take it over first.`,
    );
  }
  if (card.stoppingRunId !== null) {
    throw new Refusal(
      "conflict",
      `The last worker of ${card.id} is still being stopped, so its checks cannot run yet. Try again in a moment.`,
    );
  }
}

/** Leaves the run of a person or an outside claimer for a runner to pick up, opening one if there is none. */
export async function passToRunner(
  ctx: WriteContext,
  card: CardRow,
  own: Run | null,
  host = card.workspaceHost ?? LOCAL_HOST,
): Promise<{ card: CardRow; run: Run }> {
  const checking = { outside: true, host, marker: randomHex(16), phase: "checking" };
  if (own) return { card, run: await ctx.db.run.update({ where: { id: own.id }, data: checking }) };
  const { name: claimedBy, key: claimedByKey } = ctx.actor;
  return openRun(ctx, card, { ...checking, claimedBy, claimedByKey, turns: 1, leaseSeconds: RUNNER_LEASE_SECONDS });
}
