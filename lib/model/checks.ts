import { z } from "zod";
import * as field from "./fields";

export const DEFAULT_GATE_SECONDS = 300;
export const DEFAULT_GOAL_TURNS = 20;

/** A gate is a command that must exit 0. A named gate follows the admin's definition for as long as that exists. */
export const gateSpec = z.object({
  name: z.string().nullable().describe("Null for a free command"),
  command: z.string(),
  timeout_seconds: z.int(),
  files: z.array(z.string()).describe("Paths or globs that it depends on, besides those in its command"),
  probe: z.boolean().optional().describe("It looks at what the worker left running, and so is not for landing"),
});
export type GateSpec = z.output<typeof gateSpec>;

export const gateResult = z.object({
  name: z.string().nullable(),
  command: z.string(),
  exit_code: z.int().nullable().describe("Null if it was killed or never started"),
  timed_out: z.boolean(),
  duration_ms: z.int(),
  output: z.string().describe("Its start and its end"),
});
export type GateResult = z.output<typeof gateResult>;

const clause = z.string().trim().max(10_000).nullish();

export const goalContract = z.strictObject({
  outcome: clause.describe("The end state. The title and body serve if there is none"),
  verification: clause.describe("What proves it"),
  constraints: clause.describe("What must not regress"),
  boundaries: clause.describe("The files and systems in scope"),
  stop_when: clause.describe("When to stop and ask a person"),
  criteria: z.array(z.string().trim().min(1).max(2000)).max(50).default([]).describe("Each needs evidence of its own"),
});
export type GoalContract = z.output<typeof goalContract>;

export const VERDICTS = ["done", "continue", "wait", "blocked"] as const;

const verdictView = z.object({
  verdict: z.enum(VERDICTS),
  reason: z.string(),
  findings: z.array(z.object({ criterion: z.string(), met: z.boolean().nullable(), evidence: z.string() })),
  wait_seconds: z.int().nullable(),
  wait_pid: z.int().nullable(),
});
export type Verdict = z.output<typeof verdictView>;

const CHECK_KINDS = ["exit", "artifact", "workspace", "gate", "contract", "judge", "override"] as const;

/** What Muster found out for itself, as opposed to what the worker says. */
export const checkView = z.object({
  kind: z.enum(CHECK_KINDS).describe("With an exit check, the summary is a command's output and not prose"),
  name: z.string(),
  passed: z.boolean().nullable().describe("Null if it could not be made, which is never a pass"),
  detail: z.string(),
  gate: gateResult
    .extend({ touched: z.array(z.string()).describe("Changed files that the gate names"), probe: gateSpec.shape.probe })
    .optional(),
  judge: verdictView.extend({ model: z.string() }).optional(),
});
export type CheckView = z.output<typeof checkView>;

export function unjudged(why: string): CheckView {
  return { kind: "judge", name: "The judge", passed: null, detail: `Unjudged: ${why}` };
}

export function isUnjudged({ kind, passed }: CheckView): boolean {
  return kind === "judge" && passed === null;
}

/** A goal's checks, with an unjudged one added if no judge was asked and they cannot tell that the goal is met. */
export function withMissingJudge(checks: CheckView[], contract: GoalContract | null): CheckView[] {
  if (checks.some(({ kind }) => kind === "judge")) return checks;
  const { outcome, verification, constraints, boundaries, criteria } = contract ?? {};
  if (outcome || verification || constraints || boundaries || criteria?.length)
    return [...checks, unjudged("No judge is set, so nothing has read the goal's contract.")];
  const isChecked = checks.some(({ kind }) => kind === "gate" || kind === "contract");
  return isChecked ? checks : [...checks, unjudged("Nothing checks it: it has no gate, and no judge is set.")];
}

export const completionContract = z
  .string()
  .trim()
  .regex(
    /^(local-only|\w[\w.-]*\/[\w.-]*\w[\w.-]*|https:\/\/github\.com\/\w[\w.-]*\/[\w.-]*\w[\w.-]*\/pull\/[1-9]\d{0,8}\/?)$/,
    "must be local-only, OWNER/REPO, or the URL of a GitHub pull request",
  );

export const BREAKERS = [
  "turns",
  "run_time",
  "failures",
  "attempts",
  "review_rounds",
  "tokens",
  "money",
  "runs_per_day",
  "tool_loop",
  "no_progress",
] as const;

export const breakerView = z.object({ name: z.enum(BREAKERS), threshold: z.number(), reached: z.number() });
export type BreakerView = z.output<typeof breakerView>;

/** Limits over one UTC day, for a lane or a board. Null is no limit. */
export const dailyBudget = {
  daily_tokens: z.int().min(1).nullable().describe("Tokens in a UTC day"),
  daily_usd: z.number().positive().nullable().describe("US dollars in a UTC day"),
  daily_runs: z.int().min(1).nullable().describe("Runs in a UTC day"),
};

export const gateCommand = field.requiredNote.refine(
  (text) => !text.includes("\0"),
  "must not contain a NUL character",
);
