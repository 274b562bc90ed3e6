// This file is kept apart from the schemas, so that the CLI starts without loading zod.

export const JOB_KINDS = ["card", "prompt", "script"] as const;
export type JobKind = (typeof JOB_KINDS)[number];

export const JOB_STATES = ["pending", "scheduled", "paused", "completed", "removed"] as const;
export type JobState = (typeof JOB_STATES)[number];

export const OVERLAPS = ["skip", "queue", "allow"] as const;
export const CATCH_UPS = ["latest", "all", "none"] as const;

/** A firing starts in one of the first two, and ends in one of the rest. */
export const FIRING_STATES = ["queued", "running", "ran", "skipped", "missed"] as const;
export type FiringState = (typeof FIRING_STATES)[number];

export const FIRING_OUTCOMES = ["ok", "silent", "failed", "pending"] as const;
export type FiringOutcome = (typeof FIRING_OUTCOMES)[number];

export const CARD_OUTCOMES = ["pending", "done", "crashed", "timed_out", "halted", "blocked", "cancelled"] as const;
export type CardOutcome = (typeof CARD_OUTCOMES)[number];

export const TRIGGERS = ["schedule", "manual", "webhook"] as const;
export type Trigger = (typeof TRIGGERS)[number];

export function jobPath(id: string): string {
  return `/cron/jobs/${id}`;
}

/** What a caller can ask of a job. Each is the operation `jobs.VERB`. */
export const JOB_VERBS = ["update", "confirm", "pause", "resume", "run", "stop", "remove"] as const;
export type JobVerb = (typeof JOB_VERBS)[number];
