import type { BreakerView } from "./checks";
import { formatInterval, formatMoney, plural } from "./format";
import type { LimitView, SpendView } from "./views/budget";

export type BreakerName = BreakerView["name"];

/** The daily cap on runs for an agent or plugin lane that sets no cap of its own and reports no tokens. */
export const UNMETERED_DAILY_RUNS = 100;

/** What `cards.grant` takes to lift a breaker. The others need only an unblock. */
export const GRANTS: Partial<Record<BreakerName, "turns" | "tokens" | "usd" | "rounds">> = {
  turns: "turns",
  tokens: "tokens",
  money: "usd",
  review_rounds: "rounds",
};

export const BREAKER_LABELS: Record<BreakerName, string> = {
  turns: "Turns",
  run_time: "Run time",
  failures: "Failed runs in a row",
  attempts: "Attempts",
  review_rounds: "Review rounds",
  tokens: "Tokens",
  money: "Money",
  runs_per_day: "Runs",
  tool_loop: "Failures of one tool call",
  no_progress: "Rounds with nothing new",
};

export function formatAmount(name: BreakerName, amount: number): string {
  if (name === "money") return formatMoney(amount);
  if (name === "run_time") return formatInterval(Math.round(amount));
  return amount.toLocaleString("en");
}

/** "80 of 100", with unknown and unlimited said as such. */
export function formatLimit({ name, threshold, value }: Omit<LimitView, "of">): string {
  const used = value === null ? "unknown" : formatAmount(name, value);
  return threshold === null ? `${used}, no limit` : `${used} of ${formatAmount(name, threshold)}`;
}

export function labelLimit({ name, of }: LimitView): string {
  return of === null ? BREAKER_LABELS[name] : `${BREAKER_LABELS[name]} (${of})`;
}

export function formatSpend({ tokens, cost_usd, priced_usd }: SpendView): string {
  if (tokens === null && cost_usd === null) return "no usage reported";
  const partial = priced_usd > 0 ? `at least ${formatMoney(priced_usd)}` : "cost unknown";
  const cost = cost_usd === null ? partial : formatMoney(cost_usd);
  return `${tokens === null ? "tokens unknown" : plural(tokens, "token")}, ${cost}`;
}
