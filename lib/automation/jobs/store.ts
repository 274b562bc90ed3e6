import { Refusal } from "@/lib/model/errors";
import type { JobEventKind, NewEvent, Payload } from "@/lib/model/events";
import type { JobKind } from "@/lib/model/job-words";
import { DEFAULT_JOB, type JobSpec } from "@/lib/model/jobs";
import { jobJson } from "@/lib/model/json-columns";
import type { Schedule } from "@/lib/model/schedules";
import { boardScope, type Context, forbid, type WriteContext } from "@/lib/platform/context";
import type { Job } from "@/lib/platform/db";
import { appendEvent } from "@/lib/platform/events";

export const UNFINISHED = { in: ["queued", "running"] };

/**
 * Finds a job by id, or else by its whole name in any case. A job that the actor may not see is reported as missing.
 */
export async function loadJob(ctx: Context, ref: string): Promise<Job> {
  const scope = boardScope(ctx.actor);
  const byId = await ctx.db.job.findFirst({ where: { id: ref, ...scope } });
  if (byId) return byId;
  const live = await ctx.db.job.findMany({ where: { ...scope, state: { not: "removed" } } });
  const matching = live.filter((job) => job.name.toLowerCase() === ref.toLowerCase());
  // Confirmed jobs come first, or else anyone who may ask for a job could make another job's name ambiguous.
  const confirmed = matching.filter((job) => job.state !== "pending");
  const [named, ...others] = confirmed.length > 0 ? confirmed : matching;
  if (!named) throw new Refusal("not_found", `There is no job "${ref}".`);
  if (others.length === 0) return named;
  const ids = [named, ...others].map((job) => job.id).join(", ");
  throw new Refusal("conflict", `Several jobs are named "${ref}". Give the id of one: ${ids}.`);
}

export async function loadLiveJob(ctx: Context, ref: string): Promise<Job> {
  const job = await loadJob(ctx, ref);
  if (job.state === "removed") throw new Refusal("conflict", `The job "${job.name}" has been removed.`);
  return job;
}

export function specOf(job: Pick<Job, "spec">): JobSpec {
  return { ...DEFAULT_JOB, ...jobJson.spec.read(job) };
}

export function timingOf(job: Pick<Job, "timing">): Schedule {
  return jobJson.timing.read(job);
}

export function kindOf(spec: Pick<JobSpec, "card" | "prompt" | "skills">): JobKind {
  if (spec.card) return "card";
  return spec.prompt !== null || spec.skills.length > 0 ? "prompt" : "script";
}

export function hasScript(spec: JobSpec): boolean {
  return spec.script !== null || spec.command !== null;
}

type JobEvent = { [Kind in JobEventKind]: { kind: Kind } & Omit<Payload<Kind>, "job" | "name"> }[JobEventKind];

export function noteOnJob(ctx: WriteContext, job: Job, { kind, ...details }: JobEvent): Promise<void> {
  const payload = { job: job.id, name: job.name, ...details };
  return appendEvent(ctx, { kind, boardSlug: job.boardSlug, payload } as NewEvent);
}

/** A job's own run may not manage jobs, or else jobs could multiply with nobody watching. */
export function requireNotScheduled({ actor }: Context): void {
  if (actor.run?.subject === "job") throw forbid("A scheduled run cannot create, change or start jobs.");
}
