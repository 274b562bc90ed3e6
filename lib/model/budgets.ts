import { z } from "zod";
import { BREAKERS, type BreakerView } from "./checks";
import { formatAge, formatMoney, plural } from "./format";

export type BreakerName = BreakerView["name"];

/** Runs in a day for an agent or plugin lane that sets no cap of its own and reports no tokens. */
export const UNMETERED_DAILY_RUNS = 100;

export const spendView = z.object({
  tokens: z.int().nullable().describe("Input and output; null if nothing was reported"),
  cost_usd: z.number().nullable().describe("Null unless all that was reported has a price"),
  priced_usd: z.number().describe("The part whose price is known, which is what a money budget counts"),
});
export type SpendView = z.output<typeof spendView>;

export const limitView = z.object({
  name: z.enum(BREAKERS),
  threshold: z.number().nullable().describe("Null for no limit"),
  value: z.number().nullable().describe("Null if unknown"),
  of: z.string().nullable().describe("The ancestor, lane or board whose limit it is, if not the card's own"),
});
export type LimitView = z.output<typeof limitView>;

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
  // A limit of 90 minutes must not read as one hour.
  if (name === "run_time") return amount % 3600 === 0 ? formatAge(amount) : `${amount.toLocaleString("en")}s`;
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
