import { openAttention, resolveAttention } from "@/lib/cards/attention";
import { can } from "@/lib/model/access";
import { Refusal } from "@/lib/model/errors";
import { jobPath } from "@/lib/model/job-words";
import { describeSchedule } from "@/lib/model/schedules";
import { type Context, requirePermission, type WriteContext } from "@/lib/platform/context";
import type { Job } from "@/lib/platform/db";
import { endErrandRun } from "@/lib/runs/errands";
import { noteOnJob, specOf, timingOf } from "./store";
import { firstDueTime } from "./timing";

export function alertKey(job: Job): string {
  return `job:${job.id}`;
}

export function mayConfirm({ actor }: Context): boolean {
  return actor.kind !== "run" && can(actor, "route");
}

/** Whoever asked for a job may change or withdraw it until it is confirmed. */
export function requireMayChange({ actor }: Context, job: Job, action: string): void {
  if (job.state !== "pending" || job.createdByKey !== actor.key) requirePermission(actor, ["route"], action);
}

/** The one function that gives a job a due time. Only a confirmation leads here. */
export async function putOnSchedule(ctx: WriteContext, job: Job): Promise<Job> {
  const nextRunAt = firstDueTime(specOf(job), timingOf(job), job, ctx.now);
  if (!nextRunAt) {
    throw new Refusal("conflict", `"${job.name}" has no due time left. Give it a new schedule.`, { field: "schedule" });
  }
  await resolveAttention(ctx, alertKey(job));
  const owner = { ownerId: ctx.actor.personId ?? null, ownerName: ctx.actor.name };
  const data = { ...owner, state: "scheduled", nextRunAt, pausedReason: null, failures: 0 };
  await noteOnJob(ctx, job, { kind: "job_scheduled" });
  return ctx.db.job.update({ where: { id: job.id }, data });
}

/** A job that was paused or finished when it was changed is so again once the change is confirmed. */
export async function acceptRequest(ctx: WriteContext, job: Job): Promise<Job> {
  const isDue = firstDueTime(specOf(job), timingOf(job), job, ctx.now) !== null;
  if (isDue && job.pausedReason === null) return putOnSchedule(ctx, job);
  await resolveAttention(ctx, alertKey(job));
  await noteOnJob(ctx, job, { kind: "job_confirmed" });
  const off = isDue ? { state: "paused" } : { state: "completed", pausedReason: null };
  const data = { ...off, ownerId: ctx.actor.personId ?? null, ownerName: ctx.actor.name };
  return ctx.db.job.update({ where: { id: job.id }, data });
}

export async function holdForConfirmation(ctx: WriteContext, job: Job): Promise<Job> {
  await withdrawFirings(ctx, job, "The job was changed, and waits for a confirmation", ["queued", "running"]);
  await resolveAttention(ctx, alertKey(job));
  await openAttention(ctx, alertKey(job), {
    kind: "job",
    role: "orchestrator",
    boardSlug: job.boardSlug,
    title: job.name,
    detail: `${ctx.actor.name} asks to schedule this: ${describeSchedule(timingOf(job))}`,
    link: jobPath(job.id),
  });
  await noteOnJob(ctx, job, { kind: "job_requested" });
  return ctx.db.job.update({ where: { id: job.id }, data: { state: "pending", nextRunAt: null } });
}

export async function takeOffSchedule(ctx: WriteContext, job: Job, reason: string): Promise<Job> {
  await withdrawFirings(ctx, job, "The job was paused", ["queued"]);
  await noteOnJob(ctx, job, { kind: "job_paused", reason });
  return ctx.db.job.update({ where: { id: job.id }, data: { state: "paused", nextRunAt: null, pausedReason: reason } });
}

/** Skips the firings that have not started, and stops those that have, which does not count as a failure of the job. */
export async function withdrawFirings(ctx: WriteContext, job: Job, reason: string, states: string[]): Promise<void> {
  const firings = await ctx.db.firing.findMany({ where: { state: { in: states }, jobId: job.id } });
  for (const { id, state, runId } of firings) {
    const ending = state === "queued" ? { state: "skipped" } : { state: "ran", outcome: "failed" };
    await ctx.db.firing.update({ where: { id }, data: { ...ending, reason, endedAt: ctx.now, expiresAt: null } });
    if (runId === null) continue;
    await endErrandRun(
      ctx,
      { id: runId, subject: "job", boardSlug: job.boardSlug },
      { outcome: "cancelled", error: reason },
    );
  }
}
