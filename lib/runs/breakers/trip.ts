import type { Trip } from "@/lib/cards";
import { policyOf } from "@/lib/cards/boards";
import { describeGauge, type Gauge, isSpent, spentBudget, turnsGauge } from "@/lib/cards/budgets";
import { formatAmount } from "@/lib/model/budgets";
import { plural } from "@/lib/model/format";
import type { BoardPolicy } from "@/lib/model/policy";
import type { Context } from "@/lib/platform/context";
import type { Board, Card } from "@/lib/platform/db";

type Metered = Omit<Card, "body" | "result">;
type Counted = Pick<Card, "goalMode" | "goalMaxTurns" | "goalTurns" | "reviewRounds" | "idleRounds" | "attempts">;

/** The limit that a card has reached, if any, so that no further turn or run may start. */
export async function findTrip(ctx: Context, card: Metered, board: Board): Promise<Trip | null> {
  const counter = countersInForce(card, board).find(isSpent);
  return (await budgetTrip(ctx, card)) ?? (counter ? tripFor(counter) : null);
}

/** The budget of tokens or money that is spent, if any: the card's own, or one that it shares with an ancestor. */
export async function budgetTrip(ctx: Context, card: Metered): Promise<Trip | null> {
  const budget = await spentBudget(ctx, card);
  return budget ? tripFor(budget.gauge, budget.holderId === card.id ? undefined : budget.holderId) : null;
}

/** A hand-off made on the last turn or round still gets its review, so only attempts limit a card under review. */
export function countersInForce(card: Metered, board: Board): Gauge[] {
  return countersOf(card, policyOf(board)).filter(({ name }) => card.queue !== "review" || name === "attempts");
}

/** Review rounds come first, since a release starts them afresh only when they are what holds the card. */
export function countersOf(card: Counted, policy: BoardPolicy): Gauge[] {
  const turns = turnsGauge(card);
  return [
    { name: "review_rounds", threshold: policy.max_review_rounds, reached: card.reviewRounds },
    ...(turns ? [turns] : []),
    { name: "no_progress", threshold: policy.no_progress_limit, reached: card.idleRounds },
    { name: "attempts", threshold: policy.attempt_cap, reached: card.attempts },
  ];
}

export function tripFor(breaker: Gauge, ancestorId?: string): Trip {
  const needsPerson = breaker.name !== "failures";
  const isBudget = breaker.name === "tokens" || breaker.name === "money";
  const until = `${needsPerson ? "a person" : "someone"} ${isBudget ? "grants more" : "unblocks it"}`;
  return {
    breaker,
    reason: `${causeOf(breaker, ancestorId)} Its work so far is kept, and nothing more runs until ${until}.`,
    payload: { effective_limit: breaker.threshold, budget_of: ancestorId },
    needsPerson,
  };
}

function causeOf(gauge: Gauge, ancestorId?: string): string {
  const { name, threshold, reached } = gauge;
  switch (name) {
    case "failures":
      return `Gave up after ${plural(reached, "failed run")} in a row.`;
    case "attempts":
      return `Gave up after ${plural(reached, "attempt")} in all, none of which finished the card.`;
    case "run_time":
      return `Gave up after running past its time limit of ${formatAmount(name, threshold)}.`;
    case "review_rounds":
      return `Sent back from review ${plural(reached, "time")}, with a limit of ${threshold}.`;
    case "no_progress":
      return `No progress: ${reached} turns or runs in a row brought no new evidence.`;
    case "tool_loop":
      return `The same tool call failed ${reached} times in a row.`;
    default:
      return `${ancestorId ? `The budget that it shares with ${ancestorId}` : "Its budget"} is spent: ${describeGauge(gauge)}.`;
  }
}
