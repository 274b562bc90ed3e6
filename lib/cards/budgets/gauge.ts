import { formatLimit } from "@/lib/model/budgets";
import { type BreakerView, DEFAULT_GOAL_TURNS } from "@/lib/model/checks";
import type { Card } from "@/lib/platform/db";

/** A limit, and how much of it has been used. */
export type Gauge = BreakerView;

const UNITS: Partial<Record<Gauge["name"], string>> = { tokens: " tokens", turns: " turns", runs_per_day: " runs" };

/** Rounded, so that sums of cents reach a limit that they add up to. */
export function shareOf({ reached, threshold }: Gauge): number {
  return Number((reached / threshold).toFixed(9));
}

export function isSpent(gauge: Gauge): boolean {
  return shareOf(gauge) >= 1;
}

export function describeGauge({ name, threshold, reached }: Gauge): string {
  return formatLimit({ name, threshold, value: reached }) + (UNITS[name] ?? "");
}

export function turnsGauge(card: Pick<Card, "goalMode" | "goalMaxTurns" | "goalTurns">): Gauge | null {
  if (!card.goalMode) return null;
  return { name: "turns", threshold: card.goalMaxTurns ?? DEFAULT_GOAL_TURNS, reached: card.goalTurns };
}
