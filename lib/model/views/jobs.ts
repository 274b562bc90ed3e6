import { z } from "zod";
import {
  CARD_OUTCOMES,
  FIRING_OUTCOMES,
  FIRING_STATES,
  JOB_KINDS,
  JOB_STATES,
  JOB_VERBS,
  TRIGGERS,
} from "../job-words";
import { jobSpec } from "../jobs";

const text = z.string().nullable();
const time = z.int().nullable();

export const firingView = z
  .object({
    id: z.int(),
    job_id: z.string(),
    trigger: z.enum(TRIGGERS),
    due_at: time.describe("Null unless the schedule fired it"),
    state: z.enum(FIRING_STATES),
    outcome: z
      .enum(FIRING_OUTCOMES)
      .nullable()
      .describe("Of one that ran; pending until its card has ended. Its deliveries have their own"),
    card_outcome: z.enum(CARD_OUTCOMES).nullable().describe("What has become of the card that it made"),
    reason: text.describe("Why it failed, was silent, skipped or missed"),
    output: text,
    run_id: z.int().nullable(),
    task_id: text.describe("The card that it made"),
    created_at: z.int(),
    started_at: time,
    ended_at: time,
    deliveries: z.array(z.object({ id: z.int(), to: z.string(), state: z.string(), error: text })),
  })
  .meta({ id: "Firing" });
export type FiringView = z.output<typeof firingView>;

/** What a person reads before they confirm. */
export const jobPlan = z.object({
  what: z.string(),
  when: z.string(),
  where: z.string(),
  next_runs: z.array(z.int()),
  warnings: z.array(z.string()),
});
export type JobPlan = z.output<typeof jobPlan>;

export const jobView = z
  .object({
    id: z.string(),
    board: z.string(),
    kind: z.enum(JOB_KINDS),
    state: z.enum(JOB_STATES).describe("A pending job waits for a person's confirmation, and never fires"),
    ...jobSpec.shape,
    window_seconds: z.int(),
    timeout_seconds: z.int(),
    plan: jobPlan,
    hash: z.string().describe("Of what it does. Give it with a confirmation"),
    next_run_at: time,
    paused_reason: text,
    failures: z.int().describe("In a row"),
    times_run: z.int(),
    blueprint: text,
    webhook: z.boolean(),
    created_by: z.string(),
    owner: text.describe("Who confirmed it"),
    created_at: z.int(),
    last: firingView.nullable().describe("With its output shortened"),
    under_way: z.array(z.int()).optional().describe("Its queued and running records. Only jobs.show gives it"),
    moves: z.array(z.enum(JOB_VERBS)).optional().describe("What the caller may do to it now. Only jobs.show gives it"),
  })
  .meta({ id: "Job" });
export type JobView = z.output<typeof jobView>;
