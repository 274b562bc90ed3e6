import { z } from "zod";
import { AGENT_KINDS } from "../lanes";

export const foundAgentView = z
  .object({
    lane: z
      .object({
        name: z.string(),
        kind: z.enum(AGENT_KINDS),
        description: z.string(),
        profile: z.string().optional(),
        program: z.string().optional(),
        pass_env: z.array(z.string()).optional(),
        env: z.record(z.string(), z.string()).optional(),
      })
      .describe("The input of lanes.add that makes its lane"),
    path: z.string().describe("The program, or the profile's folder"),
    version: z.string().nullable(),
    model: z.string().nullable().describe("The one in the agent's own config, which the lane leaves to it"),
    added_as: z.string().nullable().describe("The lane that already runs it"),
    problem: z.string().nullable().describe("Why it cannot be added yet"),
    install: z.string().nullable().describe("The shell line that fixes the problem"),
    warnings: z.array(z.string()),
  })
  .meta({ id: "FoundAgent" });
export type FoundAgentView = z.output<typeof foundAgentView>;

const testStepView = z.object({
  name: z.string(),
  state: z.enum(["passed", "failed", "unknown", "waiting", "skipped"]),
  detail: z.string().nullable(),
});
export type TestStepView = z.output<typeof testStepView>;

export const laneTestView = z
  .object({
    lane: z.string(),
    board: z.string(),
    task_id: z.string().describe("The probe card"),
    state: z.enum(["running", "passed", "failed"]),
    steps: z.array(testStepView),
    log_tail: z.string(),
  })
  .meta({ id: "LaneTest" });
export type LaneTestView = z.output<typeof laneTestView>;
