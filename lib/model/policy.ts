import { z } from "zod";
import { dailyBudget } from "./checks";
import * as field from "./fields";
import { CONSEQUENCES } from "./statuses";

export const boardPolicy = z.strictObject({
  review: z.enum(["on_request", "always"]).describe("Whether every finished card waits for a reviewer"),
  default_assignee: field.name.nullable().describe("Given to a card that is created without an assignee"),
  slots: z.int().min(1).max(10_000).nullable().describe("The most runs at once; null for no limit of its own"),
  failure_limit: z.int().min(1).max(100).describe("Failed runs in a row that block a card"),
  attempt_cap: z.int().min(1).max(1000).describe("Runs of any ending that block a card"),
  backoff_seconds: z.int().min(0).max(600).describe("The wait after a first failure; it doubles each time"),
  max_runtime_seconds: z.int().min(1).max(31_622_400).describe("The limit of a run whose card and lane set none"),
  consequence: z.enum(CONSEQUENCES).describe("The checks that every card needs; a card can raise it"),
  max_review_rounds: z.int().min(1).max(1000).describe("Times that a card may be sent back before it is held"),
  no_progress_limit: z.int().min(2).max(1000).describe("Turns or runs in a row with no new evidence that hold a card"),
  tool_failure_limit: z.int().min(2).max(1000).describe("Failures of the same tool call in a row that hold a card"),
  ...dailyBudget,
  max_depth: z.int().min(0).max(100).describe("How many generations of cards workers may create"),
  max_descendants: z.int().min(0).max(10_000).describe("How many cards may descend from one, all made by workers"),
  auto_accept: z.boolean().describe("Apply a model's proposal without waiting for someone to accept it"),
});
export type BoardPolicy = z.output<typeof boardPolicy>;

export const DEFAULT_POLICY: BoardPolicy = {
  review: "on_request",
  default_assignee: null,
  slots: null,
  failure_limit: 2,
  attempt_cap: 10,
  backoff_seconds: 5,
  max_runtime_seconds: 4 * 3600,
  consequence: "routine",
  max_review_rounds: 5,
  no_progress_limit: 3,
  tool_failure_limit: 5,
  daily_tokens: null,
  daily_usd: null,
  daily_runs: null,
  max_depth: 4,
  max_descendants: 100,
  auto_accept: false,
};

export function failureLimit(card: { maxRetries: number | null }, policy: BoardPolicy): number {
  return card.maxRetries ?? policy.failure_limit;
}

export function runTimeLimit(
  card: { maxRuntimeSeconds: number | null },
  lane: { max_runtime_seconds: number | null } | null,
  policy: BoardPolicy,
): number {
  return card.maxRuntimeSeconds ?? lane?.max_runtime_seconds ?? policy.max_runtime_seconds;
}
