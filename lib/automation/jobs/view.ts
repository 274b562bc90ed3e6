import { clip } from "@/lib/model/format";
import type { FiringOutcome, FiringState, JobState, Trigger } from "@/lib/model/job-words";
import { epoch } from "@/lib/model/time";
import type { FiringView, JobView } from "@/lib/model/views/jobs";
import type { Context } from "@/lib/platform/context";
import type { Delivery, Firing, Job } from "@/lib/platform/db";
import { resultOfCard } from "./card-outcome";
import { hashOf, planOf } from "./plan";
import { whyStepWaits } from "./preflight";
import { kindOf, specOf, timingOf, UNFINISHED } from "./store";

const SHORT_CHARACTERS = 500;

export async function toJobView(ctx: Context, job: Job): Promise<JobView> {
  const spec = specOf(job);
  const last = await ctx.db.firing.findMany({ where: { jobId: job.id }, orderBy: { id: "desc" }, take: 1 });
  return {
    id: job.id,
    board: job.boardSlug,
    kind: kindOf(spec),
    state: job.state as JobState,
    ...spec,
    plan: await planOf(ctx, job.boardSlug, spec, timingOf(job), job),
    hash: hashOf(job.boardSlug, spec),
    next_run_at: epoch(job.nextRunAt),
    paused_reason: job.pausedReason,
    failures: job.failures,
    times_run: job.timesRun,
    blueprint: job.blueprint,
    webhook: job.webhookSecret !== null,
    created_by: job.createdBy,
    owner: job.ownerName,
    created_at: epoch(job.createdAt),
    last: (await toFiringViews(ctx, last.map(shortened)))[0] ?? null,
  };
}

export async function underWay(ctx: Context, job: Job): Promise<number[]> {
  const where = { state: UNFINISHED, jobId: job.id };
  const firings = await ctx.db.firing.findMany({ where, select: { id: true }, orderBy: { id: "asc" } });
  return firings.map(({ id }) => id);
}

export function shortened(firing: Firing): Firing {
  return { ...firing, output: firing.output && clip(firing.output, SHORT_CHARACTERS) };
}

export async function toFiringViews(ctx: Context, firings: Firing[]): Promise<FiringView[]> {
  if (firings.length === 0) return [];
  const deliveries = await ctx.db.delivery.findMany({
    where: { firingId: { in: firings.map(({ id }) => id) } },
    select: { id: true, to: true, state: true, error: true, firingId: true },
  });
  const views: FiringView[] = [];
  for (const firing of firings) {
    const own = deliveries.filter(({ firingId }) => firingId === firing.id);
    const view = toFiringView(await withReasonToWait(ctx, firing), own);
    views.push(firing.cardId ? { ...view, ...(await resultOfCard(ctx, firing.cardId)) } : view);
  }
  return views;
}

export async function withReasonToWait(ctx: Context, firing: Firing): Promise<Firing> {
  if (firing.state !== "queued") return firing;
  const job = await ctx.db.job.findUniqueOrThrow({ where: { id: firing.jobId } });
  return { ...firing, reason: await whyStepWaits(ctx, job.boardSlug, specOf(job), firing.step) };
}

export function toFiringView(
  firing: Firing,
  deliveries: Pick<Delivery, "id" | "to" | "state" | "error">[],
): FiringView {
  return {
    id: firing.id,
    job_id: firing.jobId,
    trigger: firing.trigger as Trigger,
    due_at: epoch(firing.dueAt),
    state: firing.state as FiringState,
    outcome: firing.outcome as FiringOutcome | null,
    card_outcome: null,
    reason: firing.reason,
    output: firing.output,
    run_id: firing.runId,
    task_id: firing.cardId,
    created_at: epoch(firing.createdAt),
    started_at: epoch(firing.startedAt),
    ended_at: epoch(firing.endedAt),
    deliveries: deliveries.map(({ id, to, state, error }) => ({ id, to, state, error })),
  };
}
