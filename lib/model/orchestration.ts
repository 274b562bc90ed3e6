// This file is kept apart from the schemas, so that the CLI starts without loading zod.
import type { ModelUsage } from "./views/orchestration";

/** What becomes of a new card, in the words that every surface uses. */
export const OUTLOOKS = {
  starts: "starts when a slot is free",
  waits: "waits",
  held: "is held",
  paused: "starts on resume",
  manual: "waits to be claimed",
  unassigned: "has no assignee",
  unroutable: "has an unknown assignee",
  reference: "is a reference",
  exists: "already exists",
} as const;
export type Outlook = keyof typeof OUTLOOKS;

export const MODEL_APIS = ["openai", "anthropic"] as const;
export type ModelApi = (typeof MODEL_APIS)[number];

/** Anthropic's API demands a limit on an answer, which thinking counts toward. Other APIs have defaults of their own. */
export const ANTHROPIC_OUTPUT_TOKENS = 32_000;

/** What a model can be asked to do. Each role is served by one model. */
export const MODEL_ROLES = ["specify", "decompose", "judge", "summarise"] as const;
export type ModelRole = (typeof MODEL_ROLES)[number];

export function describeUsage({ input_tokens, output_tokens, cost_usd }: ModelUsage): string {
  const known = input_tokens !== null && output_tokens !== null;
  const tokens = known ? `${(input_tokens + output_tokens).toLocaleString("en")} tokens` : "tokens unknown";
  return `${tokens}, ${cost_usd === null ? "cost unknown" : `$${cost_usd.toFixed(4)}`}`;
}
