import { z } from "zod";
import { loadOpenBoard } from "@/lib/cards/boards";
import { Refusal } from "@/lib/model/errors";
import * as field from "@/lib/model/fields";
import { type CardChanges, cardChanges, type JobSpec, jobRef, jobSpec, type NewJob, newJob } from "@/lib/model/jobs";
import { given } from "@/lib/model/json";
import { jobJson } from "@/lib/model/json-columns";
import { parseSchedule, type Schedule } from "@/lib/model/schedules";
import { type JobPlan, type JobView, jobPlan, jobView } from "@/lib/model/views/jobs";
import { type Context, forbid, read, requireAsSeen, seenField, type WriteContext, write } from "@/lib/platform/context";
import type { Job } from "@/lib/platform/db";
import { randomHex } from "@/lib/platform/system/random";
import { requireMakeable } from "./card";
import { jobGuard, requireUnrewritten } from "./guard";
import { hashOf, planOf } from "./plan";
import { type Authoring, checkSpec, withDefaults } from "./spec";
import { loadLiveJob, noteOnJob, requireNotScheduled, specOf } from "./store";
import { retime, type Standing, UNSTARTED } from "./timing";
import { acceptRequest, holdForConfirmation, mayConfirm, putOnSchedule, requireMayChange } from "./transitions";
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
  standing: Standing;
}

const jobChanges = jobSpec.partial().extend({ card_changes: cardChanges.optional() });

export const previewNewJob = read({
  summary: "Show what a new or changed job would run, when, and where it would report",
  route: "POST /boards/{board}/jobs/preview",
  access: ["create", "route"],
  input: jobChanges.extend({
    board: field.boardSlug,
    job: jobRef.optional().describe("The job to change"),
    based_on: seenField.describe(
      "What the change will send as seen, so that a conflict is found before its plan is read",
    ),
  }),
  output: z.object({ plan: jobPlan, hash: z.string() }),
  async run(ctx, { board, job: ref, based_on, card_changes, ...fields }) {
    if (ref === undefined) return previewJob(ctx, board, { ...fields, schedule: fields.schedule ?? "" }, {});
    const job = await loadLiveJob(ctx, ref);
    await requireAsSeen(ctx, jobGuard, { job: job.id }, based_on);
    return present(ctx, job.boardSlug, await draftChange(ctx, job, { ...fields, card_changes }));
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
  guard: jobGuard,
  input: jobChanges.extend({ job: jobRef, ...confirmation }),
  output: jobView,
  async run(ctx, { job: ref, confirm, hash, ...changes }) {
    requireNotScheduled(ctx);
    const job = await loadLiveJob(ctx, ref);
    requireMayChange(ctx, job, "change a job");
    const { spec, timing, standing } = await draftChange(ctx, job, changes);
    const retimed = jobJson.timing.write(timing) !== job.timing;
    if (!retimed && hashOf(job.boardSlug, spec) === hashOf(job.boardSlug, specOf(job))) return toJobView(ctx, job);
    if (job.state === "pending" && confirm && hash === undefined && mayConfirm(ctx)) await requireUnrewritten(ctx, job);
    const kept = jobJson.permissions.read(job).filter((one) => ctx.actor.permissions.includes(one));
    const changed = await ctx.db.job.update({
      where: { id: job.id },
      data: {
        name: spec.name,
        spec: jobJson.spec.write(spec),
        timing: jobJson.timing.write(timing),
        permissions: jobJson.permissions.write(kept),
        ...standing,
      },
    });
    await noteOnJob(ctx, changed, { kind: "job_changed", fields: Object.keys(given(changes)) });
    return toJobView(ctx, await decide(ctx, changed, { confirm, hash }));
  },
});

export const confirmJob = write({
  summary: "Confirm a job that waits, which puts it on its schedule",
  route: "POST /jobs/{job}/confirm",
  access: ["route"],
  guard: jobGuard,
  input: z.strictObject({ job: jobRef, hash }),
  output: jobView,
  async run(ctx, { job: ref, hash }) {
    const job = await loadLiveJob(ctx, ref);
    requireMayConfirm(ctx, job);
    if (hash === undefined) await requireUnrewritten(ctx, job);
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

async function decide(ctx: WriteContext, job: Job, { confirm, hash }: Confirmation): Promise<Job> {
  if (hash !== undefined && hash !== hashOf(job.boardSlug, specOf(job))) {
    throw new Refusal("conflict", `"${job.name}" has changed since you read it. Read it again.`);
  }
  if (!confirm || !mayConfirm(ctx)) return holdForConfirmation(ctx, job);
  if (job.state === "pending") return acceptRequest(ctx, job);
  return job.state === "scheduled" ? putOnSchedule(ctx, job) : job;
}

async function draftNew(ctx: Context, slug: string, job: NewJob, authoring: Authoring): Promise<Draft> {
  const board = await loadOpenBoard(ctx, slug);
  const whole = await withDefaults(ctx, job);
  const timing = parseSchedule(whole.schedule, whole.timezone, ctx.now);
  const spec = await checkSpec(ctx, slug, whole, {}, authoring);
  await requireMakeable(ctx, board, spec);
  return { spec, timing, standing: UNSTARTED };
}

async function draftChange(
  ctx: Context,
  job: Job,
  { card_changes, ...changes }: z.output<typeof jobChanges>,
): Promise<Draft> {
  const board = await loadOpenBoard(ctx, job.boardSlug);
  const before = specOf(job);
  const wanted = { ...before, ...given(changes) };
  if (card_changes) wanted.card = changedTemplate(wanted, card_changes);
  const spec = await checkSpec(ctx, job.boardSlug, wanted, before, {});
  if (changes.card || card_changes || changes.workdir) await requireMakeable(ctx, board, spec, before);
  return { spec, ...retime(job, spec, changes.schedule !== undefined, ctx.now) };
}

function changedTemplate({ name, card }: JobSpec, changes: CardChanges): JobSpec["card"] {
  if (!card)
    throw new Refusal("conflict", `"${name}" makes no card, so there is none to change.`, { field: "card_changes" });
  const fields = Object.entries({ ...card, ...given(changes) }).filter(([, value]) => value !== null);
  return jobSpec.shape.card.parse(Object.fromEntries(fields));
}

async function present(
  ctx: Context,
  board: string,
  { spec, timing, standing }: Draft,
): Promise<{ plan: JobPlan; hash: string }> {
  return { plan: await planOf(ctx, board, spec, timing, standing), hash: hashOf(board, spec) };
}
