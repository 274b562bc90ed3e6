import { SYSTEM } from "@/lib/model/access";
import { isRefusal } from "@/lib/model/errors";
import { formatAge, formatInterval } from "@/lib/model/format";
import type { JobSpec } from "@/lib/model/jobs";
import { formatUtc } from "@/lib/model/local-times";
import { nextRun } from "@/lib/model/schedules";
import {
  type App,
  type Context,
  inReadTransaction,
  inWriteTransaction,
  type WriteContext,
} from "@/lib/platform/context";
import type { Job, Prisma } from "@/lib/platform/db";
import { makeCard } from "./card";
import { finishFiring, reportTrouble } from "./finish";
import { fireJob, firstStep } from "./fire";
import { whyStepWaits } from "./preflight";
import { noteOnJob, specOf, timingOf } from "./store";

/** A run that starts this soon after its due time is not catching up. */
const ON_TIME_SECONDS = 120;
/** A long outage is recorded over several ticks, so that no write holds the lock for long. */
const DUE_TIMES_AT_ONCE = 200;
const BATCH = 50;

type Scope = Pick<Context, "app" | "actor">;

/** Gives each due time its record, and makes the cards. Scripts and prompts are then the runner's. */
export async function tickJobs(app: App): Promise<{ busy: boolean; nextAt: Date | null }> {
  const scope = { app, actor: SYSTEM };
  const idle = await inReadTransaction(scope, idleUntil);
  if (idle) return { busy: false, ...idle };
  const due = await inReadTransaction(scope, (ctx) =>
    ctx.db.job.findMany({
      where: { nextRunAt: { lte: ctx.now } },
      select: { id: true },
      orderBy: { nextRunAt: "asc" },
      take: BATCH,
    }),
  );
  // One job's fault must not hold up the others.
  const faults: unknown[] = [];
  const alone = (work: Promise<void>): Promise<unknown> => work.catch((error: unknown) => faults.push(error));
  for (const { id } of due) await alone(inWriteTransaction(scope, (ctx) => recordDueTimes(ctx, id)));
  const actionable = await inReadTransaction(scope, (ctx) =>
    ctx.db.firing.findMany({
      where: { state: "queued", OR: [{ step: "card" }, { expiresAt: { lt: ctx.now } }] },
      select: { id: true },
      orderBy: { state: "asc" },
      take: BATCH,
    }),
  );
  for (const { id } of actionable.sort((a, b) => a.id - b.id)) await alone(advance(scope, id));
  if (faults.length > 0) throw faults[0];
  return { busy: due.length + actionable.length > 0, nextAt: await inReadTransaction(scope, soonest) };
}

async function recordDueTimes(ctx: WriteContext, id: string): Promise<void> {
  let job = await ctx.db.job.findUniqueOrThrow({ where: { id } });
  const spec = specOf(job);
  const missed: Prisma.FiringCreateManyInput[] = [];
  const record = async (): Promise<unknown> =>
    missed.length > 0 && ctx.db.firing.createMany({ data: missed.splice(0) });
  let dueAt = await firstUnrecorded(ctx, job);
  for (let count = 0; dueAt && dueAt <= ctx.now && count < DUE_TIMES_AT_ONCE; count++) {
    const next = nextRun(timingOf(job), dueAt);
    const isLatest = next === null || next > ctx.now;
    const reason = reasonToMiss(spec, (ctx.now.getTime() - dueAt.getTime()) / 1000, isLatest);
    const common = { jobId: id, trigger: "schedule", step: firstStep(spec), createdAt: ctx.now, endedAt: ctx.now };
    if (reason) missed.push({ ...common, dueAt, state: "missed", reason });
    if (!reason || isLatest) await record();
    if (!reason) {
      const { state } = await fireJob(ctx, job, {
        trigger: "schedule",
        dueAt,
        catchingUp: count > 0 && spec.catch_up === "all",
      });
      job = await ctx.db.job.update({ where: { id }, data: { timesRun: { increment: Number(state !== "skipped") } } });
      if (job.state !== "scheduled") return;
    } else if (isLatest) await reportMissed(ctx, job, dueAt, reason);
    dueAt = spec.repeat !== null && job.timesRun >= spec.repeat ? null : next;
  }
  await record();
  if (job.state !== "scheduled") return;
  await ctx.db.job.update({ where: { id }, data: { nextRunAt: dueAt, state: dueAt ? "scheduled" : "completed" } });
  ctx.announce();
}

/** A due time can come round again: the system's time was set back, or a missed one-shot was confirmed anew. */
async function firstUnrecorded(ctx: Context, job: Job): Promise<Date | null> {
  const recorded = async (dueAt: Date): Promise<boolean> =>
    (await ctx.db.firing.count({ where: { jobId: job.id, dueAt } })) > 0;
  let dueAt = job.nextRunAt;
  while (dueAt && (await recorded(dueAt))) dueAt = nextRun(timingOf(job), dueAt);
  return dueAt;
}

function reasonToMiss(spec: JobSpec, lateSeconds: number, isLatest: boolean): string | null {
  const late = `Muster was not running, and came to it ${formatAge(lateSeconds)} late`;
  if (lateSeconds > spec.window_seconds) return `${late}, past its window of ${formatInterval(spec.window_seconds)}`;
  if (spec.catch_up === "all") return null;
  if (!isLatest) return `${late}, when a later run was due`;
  return spec.catch_up === "none" && lateSeconds > ON_TIME_SECONDS ? `${late}; this job does not catch up` : null;
}

/** Reports missed runs once for each outage, and only when no later run makes up for them. */
async function reportMissed(ctx: WriteContext, job: Job, dueAt: Date, reason: string): Promise<void> {
  const firing = await ctx.db.firing.findUniqueOrThrow({ where: { jobId_dueAt: { jobId: job.id, dueAt } } });
  await noteOnJob(ctx, job, { kind: "job_missed", firing: firing.id });
  await reportTrouble(ctx, job, firing, "missed a run", `It was due at ${formatUtc(dueAt)}. ${reason}.`);
}

async function advance(scope: Scope, id: number): Promise<void> {
  const where = { id, state: "queued" };
  try {
    await inWriteTransaction(scope, async (ctx) => {
      const found = await ctx.db.firing.findFirst({ where, include: { job: true } });
      if (!found) return;
      const { job, ...firing } = found;
      if (!firing.expiresAt || firing.expiresAt >= ctx.now) return makeCard(ctx, job, firing);
      const obstacle = await whyStepWaits(ctx, job.boardSlug, specOf(job), firing.step);
      const reason = obstacle
        ? `It could not start within its window. ${obstacle.replace(/\.$/, "")}`
        : "It could not start within its window: its lane was busy or paused, or Muster was not running";
      await ctx.db.firing.update({
        where: { id },
        data: { state: "missed", reason, endedAt: ctx.now, expiresAt: null },
      });
      await noteOnJob(ctx, job, { kind: "job_missed", firing: id });
      await reportTrouble(ctx, job, firing, "missed a run", `${reason}.`);
    });
  } catch (error) {
    if (!isRefusal(error) || error.code === "unavailable") throw error;
    await inWriteTransaction(scope, async (ctx) => {
      const firing = await ctx.db.firing.findFirst({ where });
      if (firing) await finishFiring(ctx, firing, { outcome: "failed", reason: error.message });
    });
  }
}

function soonest(ctx: Context): Promise<Date | null> {
  return ctx.db.direct.next("Job", "nextRunAt", new Date(0));
}

/** Null if there may be something to do. Every commit brings a tick, so the usual answer must be cheap. */
async function idleUntil(ctx: Context): Promise<{ nextAt: Date | null } | null> {
  const nextAt = await soonest(ctx);
  return (nextAt && nextAt <= ctx.now) || (await ctx.db.direct.has("Firing", { state: "queued" })) ? null : { nextAt };
}
