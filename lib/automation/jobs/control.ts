import { z } from "zod";
import { resolveAttention } from "@/lib/cards/attention";
import { Refusal } from "@/lib/model/errors";
import * as field from "@/lib/model/fields";
import { jobRef } from "@/lib/model/jobs";
import { firingView, jobView } from "@/lib/model/views/jobs";
import { type Context, write } from "@/lib/platform/context";
import type { Job } from "@/lib/platform/db";
import { fireJob } from "./fire";
import { jobGuard } from "./guard";
import { loadLiveJob, noteOnJob, requireNotScheduled, UNFINISHED } from "./store";
import {
  alertKey,
  holdForConfirmation,
  mayConfirm,
  putOnSchedule,
  requireMayChange,
  takeOffSchedule,
  withdrawFirings,
} from "./transitions";
import { toFiringView, toJobView, withReasonToWait } from "./view";

const named = z.strictObject({ job: jobRef });

export const pauseJob = write({
  summary: "Pause a job. It has no due times until it is resumed",
  route: "POST /jobs/{job}/pause",
  access: ["route"],
  guard: jobGuard,
  input: named.extend({ reason: field.note.optional() }),
  output: jobView,
  async run(ctx, { job: ref, reason }) {
    requireNotScheduled(ctx);
    const job = await loadLiveJob(ctx, ref);
    requirePausable(job);
    if (job.state === "paused") return toJobView(ctx, job);
    return toJobView(ctx, await takeOffSchedule(ctx, job, reason?.trim() || `Paused by ${ctx.actor.name}`));
  },
});

export const resumeJob = write({
  summary: "Resume a paused job from its next due time",
  route: "POST /jobs/{job}/resume",
  access: ["route"],
  guard: jobGuard,
  input: named.extend({
    confirm: z.boolean().default(true).describe("If false, and always for an agent, the job waits in the inbox"),
  }),
  output: jobView,
  async run(ctx, { job: ref, confirm }) {
    requireNotScheduled(ctx);
    const job = await loadLiveJob(ctx, ref);
    requireResumable(job);
    if (job.state === "scheduled") return toJobView(ctx, job);
    if (confirm && mayConfirm(ctx)) return toJobView(ctx, await putOnSchedule(ctx, job));
    // With no reason to be paused, it goes on its schedule once it is confirmed.
    await ctx.db.job.update({ where: { id: job.id }, data: { pausedReason: null } });
    return toJobView(ctx, await holdForConfirmation(ctx, job));
  },
});

export const runJobNow = write({
  summary: "Run a job now, besides its schedule",
  route: "POST /jobs/{job}/run",
  access: ["route"],
  guard: jobGuard,
  input: named.extend({ context: field.note.optional().describe("For this run only") }),
  output: firingView,
  async run(ctx, { job: ref, context }) {
    requireNotScheduled(ctx);
    const job = await loadLiveJob(ctx, ref);
    requireMayRun(ctx, job);
    return toFiringView(await withReasonToWait(ctx, await fireJob(ctx, job, { trigger: "manual", context })), []);
  },
});

export const stopJob = write({
  summary: "Stop a job's runs that are under way. Its schedule goes on",
  route: "POST /jobs/{job}/stop",
  access: ["route"],
  guard: jobGuard,
  input: named,
  output: jobView,
  async run(ctx, { job: ref }) {
    requireNotScheduled(ctx);
    const job = await loadLiveJob(ctx, ref);
    await requireUnderWay(ctx, job);
    await withdrawFirings(ctx, job, `Stopped by ${ctx.actor.name}`, ["queued", "running"]);
    await noteOnJob(ctx, job, { kind: "job_stopped" });
    return toJobView(ctx, job);
  },
});

export const removeJob = write({
  summary: "Remove a job, or decline one that waits. Its records stay",
  route: "DELETE /jobs/{job}",
  access: ["create", "route"],
  guard: jobGuard,
  input: named,
  output: jobView,
  async run(ctx, { job: ref }) {
    requireNotScheduled(ctx);
    const job = await loadLiveJob(ctx, ref);
    requireMayChange(ctx, job, "remove a job");
    await withdrawFirings(ctx, job, "The job was removed", ["queued", "running"]);
    await resolveAttention(ctx, alertKey(job));
    await noteOnJob(ctx, job, { kind: "job_removed" });
    const data = { state: "removed", nextRunAt: null, webhookSecret: null };
    return toJobView(ctx, await ctx.db.job.update({ where: { id: job.id }, data }));
  },
});

export function requirePausable({ name, state }: Job): void {
  if (state === "scheduled" || state === "paused") return;
  throw new Refusal("conflict", `"${name}" is ${state}, and so not on a schedule.`);
}

export function requireResumable({ name, state }: Job): void {
  if (state === "scheduled" || state === "paused") return;
  throw new Refusal("conflict", `"${name}" is not paused: it is ${state}.`);
}

export function requireMayRun(ctx: Context, job: Job): void {
  if (job.state === "pending") throw new Refusal("conflict", `"${job.name}" has not been confirmed, so it cannot run.`);
  if (job.state !== "scheduled" && !mayConfirm(ctx)) {
    throw new Refusal("conflict", `"${job.name}" is ${job.state}, so only a person may run it.`);
  }
}

export async function requireUnderWay(ctx: Context, job: Job): Promise<void> {
  if ((await ctx.db.firing.count({ where: { jobId: job.id, state: UNFINISHED } })) > 0) return;
  throw new Refusal("conflict", `No run of "${job.name}" is under way.`);
}
