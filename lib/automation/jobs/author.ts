import { z } from "zod";
import { loadOpenBoard } from "@/lib/cards/boards";
import { Refusal } from "@/lib/model/errors";
import * as field from "@/lib/model/fields";
import { type JobSpec, jobRef, jobSpec, type NewJob, newJob } from "@/lib/model/jobs";
import { given } from "@/lib/model/json";
import { jobJson } from "@/lib/model/json-columns";
import { parseSchedule, type Schedule } from "@/lib/model/schedules";
import { type JobPlan, type JobView, jobPlan, jobView } from "@/lib/model/views/jobs";
import { type Context, forbid, read, type WriteContext, write } from "@/lib/platform/context";
import type { Job } from "@/lib/platform/db";
import { randomHex } from "@/lib/platform/system/random";
import { requireMakeable } from "./card";
import { hashOf, planOf } from "./plan";
import { type Authoring, checkSpec, withDefaults } from "./spec";
import { loadLiveJob, noteOnJob, requireNotScheduled, specOf, timingOf } from "./store";
import { holdForConfirmation, mayConfirm, putOnSchedule, requireMayChange } from "./transitions";
import { toJobView } from "./view";

const MAX_PENDING = 100;

const hash = field.label.optional().describe("Refuse unless this is the hash of the plan that was read");
const confirmation = {
  confirm: z.boolean().default(false).describe("Without it, and always for an agent, the job waits in the inbox"),
  hash,
};

interface Confirmation {
  confirm: boolean;
  hash?: string;
}

interface Draft {
  spec: JobSpec;
  timing: Schedule;
}

export const previewNewJob = read({
  summary: "Show what a new or changed job would run, when, and where it would report",
  route: "POST /boards/{board}/jobs/preview",
  access: ["create", "route"],
  input: jobSpec.partial().extend({ board: field.boardSlug, job: jobRef.optional().describe("The job to change") }),
  output: z.object({ plan: jobPlan, hash: z.string() }),
  async run(ctx, { board, job: ref, ...fields }) {
    if (ref === undefined) return previewJob(ctx, board, { ...fields, schedule: fields.schedule ?? "" }, {});
    const job = await loadLiveJob(ctx, ref);
    return present(ctx, job.boardSlug, await draftChange(ctx, job, fields));
  },
});

export const createJob = write({
  summary: "Create a job",
  route: "POST /boards/{board}/jobs",
  access: ["create", "route"],
  input: newJob.extend({ board: field.boardSlug, ...confirmation }),
  output: jobView,
  run: (ctx, { board, confirm, hash, ...job }) => addJob(ctx, board, job, { confirm, hash }),
});

export const updateJob = write({
  summary: "Change a job. Unless that is confirmed, it stops until someone confirms it",
  route: "PATCH /jobs/{job}",
  access: ["create", "route"],
  input: jobSpec.partial().extend({ job: jobRef, ...confirmation }),
  output: jobView,
  async run(ctx, { job: ref, confirm, hash, ...changes }) {
    requireNotScheduled(ctx);
    const job = await loadLiveJob(ctx, ref);
    requireMayChange(ctx, job, "change a job");
    const { spec, timing } = await draftChange(ctx, job, changes);
    const retimed = jobJson.timing.write(timing) !== job.timing;
    if (!retimed && hashOf(job.boardSlug, spec) === hashOf(job.boardSlug, specOf(job))) return toJobView(ctx, job);
    const kept = jobJson.permissions.read(job).filter((one) => ctx.actor.permissions.includes(one));
    const changed = await ctx.db.job.update({
      where: { id: job.id },
      data: {
        name: spec.name,
        spec: jobJson.spec.write(spec),
        timing: jobJson.timing.write(timing),
        permissions: jobJson.permissions.write(kept),
        ...(retimed && { nextRunAt: null, timesRun: 0 }),
      },
    });
    await noteOnJob(ctx, changed, { kind: "job_changed", fields: Object.keys(given(changes)) });
    const staysOff = job.state === "paused" || (job.state === "completed" && !retimed && !changes.repeat);
    return toJobView(ctx, await decide(ctx, changed, { confirm, hash }, staysOff));
  },
});

export const confirmJob = write({
  summary: "Confirm a job that waits, which puts it on its schedule",
  route: "POST /jobs/{job}/confirm",
  access: ["route"],
  input: z.strictObject({ job: jobRef, hash }),
  output: jobView,
  async run(ctx, { job: ref, hash }) {
    const job = await loadLiveJob(ctx, ref);
    requireMayConfirm(ctx, job);
    return toJobView(ctx, await decide(ctx, job, { confirm: true, hash }));
  },
});

export function requireMayConfirm(ctx: Context, job: Job): void {
  if (!mayConfirm(ctx)) throw forbid("Only a person may confirm a job. It waits in their inbox.");
  if (job.state !== "pending") throw new Refusal("conflict", `"${job.name}" waits for no one: it is ${job.state}.`);
}

export async function previewJob(
  ctx: Context,
  board: string,
  job: NewJob,
  authoring: Authoring,
): Promise<{ plan: JobPlan; hash: string }> {
  return present(ctx, board, await draftNew(ctx, board, job, authoring));
}

export async function addJob(
  ctx: WriteContext,
  board: string,
  input: NewJob,
  options: Confirmation & Authoring & { blueprint?: string },
): Promise<JobView> {
  requireNotScheduled(ctx);
  const { spec, timing } = await draftNew(ctx, board, input, options);
  const { name: createdBy, key: createdByKey, permissions } = ctx.actor;
  if (!mayConfirm(ctx) && (await ctx.db.job.count({ where: { createdByKey, state: "pending" } })) >= MAX_PENDING) {
    throw new Refusal(
      "too_large",
      `${createdBy} has reached the limit of ${MAX_PENDING} jobs that wait to be confirmed.`,
    );
  }
  const job = await ctx.db.job.create({
    data: {
      id: randomHex(6),
      boardSlug: board,
      name: spec.name,
      state: "pending",
      spec: jobJson.spec.write(spec),
      timing: jobJson.timing.write(timing),
      blueprint: options.blueprint,
      createdBy,
      createdByKey,
      permissions: jobJson.permissions.write(permissions),
      createdAt: ctx.now,
    },
  });
  return toJobView(ctx, await decide(ctx, job, options));
}

async function decide(ctx: WriteContext, job: Job, { confirm, hash }: Confirmation, staysOff = false): Promise<Job> {
  if (hash !== undefined && hash !== hashOf(job.boardSlug, specOf(job))) {
    throw new Refusal("conflict", `"${job.name}" has changed since you read it. Read it again.`);
  }
  if (!confirm || !mayConfirm(ctx)) return holdForConfirmation(ctx, job);
  return staysOff ? job : putOnSchedule(ctx, job);
}

async function draftNew(ctx: Context, slug: string, job: NewJob, authoring: Authoring): Promise<Draft> {
  const board = await loadOpenBoard(ctx, slug);
  const whole = await withDefaults(ctx, job);
  const timing = parseSchedule(whole.schedule, whole.timezone, ctx.now);
  const spec = await checkSpec(ctx, slug, whole, {}, authoring);
  await requireMakeable(ctx, board, spec);
  return { spec, timing };
}

async function draftChange(ctx: Context, job: Job, changes: Partial<JobSpec>): Promise<Draft> {
  const board = await loadOpenBoard(ctx, job.boardSlug);
  const before = specOf(job);
  const spec = await checkSpec(ctx, job.boardSlug, { ...before, ...given(changes) }, before, {});
  if (changes.card || changes.workdir) await requireMakeable(ctx, board, spec);
  // "In 2h" counts from when it was said, so it is read again only when it changes, or has passed.
  const spent = job.state === "completed" && changes.schedule !== undefined;
  const same = spec.schedule === before.schedule && spec.timezone === before.timezone && !spent;
  return { spec, timing: same ? timingOf(job) : parseSchedule(spec.schedule, spec.timezone, ctx.now) };
}

async function present(ctx: Context, board: string, { spec, timing }: Draft): Promise<{ plan: JobPlan; hash: string }> {
  return { plan: await planOf(ctx, board, spec, timing), hash: hashOf(board, spec) };
}
