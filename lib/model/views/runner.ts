import { z } from "zod";
import { LANE_KINDS, laneConfig } from "../lanes";
import { secretView } from "../secrets";
import { cardView } from "./card";
import { landingBrief, worktreeView } from "./git-work";

const RUN_SUBJECTS = ["card", "job", "conversation", "landing"] as const;
export type RunSubject = (typeof RUN_SUBJECTS)[number];

/** All that a runner needs to supervise one run, on a host that has no database. */
export const assignmentView = z
  .object({
    run_id: z.int(),
    subject: z.enum(RUN_SUBJECTS).describe("For any but a card, `card` describes that subject in a card's terms"),
    marker: z.string(),
    board: z.string(),
    env: z.record(z.string(), z.string()).describe("The board's variables"),
    secrets: z.array(secretView).describe("Those among them. The server's own runner gets the server's secrets too"),
    lane: z.object({ name: z.string(), kind: z.enum(LANE_KINDS), config: laneConfig }),
    max_runtime_seconds: z.int(),
    tool_failure_limit: z.int(),
    kept_markers: z.array(z.string()).describe("Earlier runs of the card that may have left processes on purpose"),
    card: z.object({
      id: z.string(),
      title: z.string(),
      goal_mode: z.boolean(),
      verifier: z.boolean(),
      tenant: z.string().nullable(),
      workspace_kind: z.string(),
      workspace_path: z.string().nullable(),
      keep_processes: z.boolean(),
      model: z.string().nullable(),
      provider: z.string().nullable(),
      reasoning_effort: z.string().nullable(),
      skills: z.array(z.string()),
    }),
    worktree: worktreeView.nullable(),
    landing: landingBrief.optional(),
    worker: z
      .object({ pid: z.int(), birth: z.string().nullable() })
      .nullable()
      .describe("Set when a run is taken over"),
  })
  .meta({ id: "Assignment" });
export type AssignmentView = z.output<typeof assignmentView>;

export const runStateView = z
  .object({
    run_id: z.int(),
    outcome: z.string().nullable().describe("Null while the run is open"),
    turn: z.int(),
    phase: z.string().nullable(),
    due_in_ms: z.int().nullable().describe("Until a waiting run may go on"),
    waits_for: z.object({ pid: z.int(), birth: z.string().nullable() }).nullable(),
    ended_by_worker: z.boolean(),
    submitted: z.boolean(),
    answers: z.array(z.object({ id: z.int(), allowed: z.boolean() })).describe("To its requests for permission"),
    heartbeat_age_ms: z.int().nullable().describe("An age, because the clocks of two hosts need not agree"),
  })
  .meta({ id: "RunState" });
export type RunStateView = z.output<typeof runStateView>;

export const dispatchView = z.object({
  spawned: z.array(z.object({ task_id: z.string(), assignee: z.string(), board: z.string() })),
  auto_blocked: z.array(z.string()).describe("Cards that have used up their attempts"),
});
export type DispatchView = z.output<typeof dispatchView>;

export const usageReport = z.strictObject({
  session_id: z.string().max(500).optional().describe("The agent's name for its conversation"),
  model: z.string().max(500).optional(),
  input_tokens: z.int().min(0).optional().describe("Those read from a cache are counted apart"),
  output_tokens: z.int().min(0).optional(),
  cached_tokens: z.int().min(0).optional(),
  cost_usd: z.number().min(0).optional(),
});
export type UsageReport = z.output<typeof usageReport>;

export const turnView = z.object({
  turn: z.int(),
  token: z.string().describe("For the worker's environment"),
  mcp_token: z.string().describe("For the agent's connection to the board's tools"),
  context: z.string(),
  context_is_cut: z.boolean().describe("If so, the whole of it is laid out with the files"),
  follow_up: z.string().nullable(),
  resume_session: z.string().nullable(),
  resume_cost_usd: z.number().describe("What is already recorded for that conversation"),
  missing_skills: z.array(z.string()),
  card: cardView.optional().describe("For another host, which answers a hand-off itself while its link is down"),
  files: z.array(z.object({ attachment_id: z.int(), path: z.string() })),
});
export type TurnView = z.output<typeof turnView>;
