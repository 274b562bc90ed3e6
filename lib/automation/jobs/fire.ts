import type { Trigger } from "@/lib/model/job-words";
import type { JobSpec } from "@/lib/model/jobs";
import { addSeconds } from "@/lib/model/time";
import { readSetting, type WriteContext } from "@/lib/platform/context";
import type { Firing, Job } from "@/lib/platform/db";
import { finishFiring } from "./finish";
import { authorityOf, findProblem } from "./preflight";
import { hasScript, kindOf, noteOnJob, specOf, UNFINISHED } from "./store";

/** A flood of requests must not become a backlog of days. */
const MAX_QUEUED = 100;

interface Cause {
  trigger: Trigger;
  dueAt?: Date;
  context?: string;
  /** A repeat with the same key returns the first firing. */
  requestKey?: string;
  /** The firing is one of several that are being caught up, which take turns instead of being skipped. */
  catchingUp?: boolean;
}

/** Records one firing: queued, or else skipped or failed with the reason. */
export async function fireJob(ctx: WriteContext, job: Job, { catchingUp, ...cause }: Cause): Promise<Firing> {
  const { requestKey } = cause;
  const first = requestKey && (await ctx.db.firing.findFirst({ where: { jobId: job.id, requestKey } }));
  if (first) return first;
  const spec = specOf(job);
  const reason = await reasonToSkip(ctx, job, spec, catchingUp);
  const expiresAt = addSeconds(cause.dueAt ?? ctx.now, spec.window_seconds);
  const firing = await ctx.db.firing.create({
    data: {
      ...cause,
      ...(reason ? { state: "skipped", reason, endedAt: ctx.now } : { state: "queued", expiresAt }),
      jobId: job.id,
      step: firstStep(spec),
      createdAt: ctx.now,
    },
  });
  await noteOnJob(ctx, job, { kind: reason ? "job_skipped" : "job_fired", firing: firing.id, trigger: cause.trigger });
  if (reason) return firing;
  const problem = (await authorityOf(ctx, job))
    ? await findProblem(ctx, job.boardSlug, spec)
    : `${job.ownerName}, who confirmed the job, no longer has its board. Pause and resume it to take it over.`;
  return problem ? finishFiring(ctx, firing, { outcome: "failed", reason: problem }) : firing;
}

export function firstStep(spec: JobSpec): string {
  return hasScript(spec) ? "script" : kindOf(spec);
}

async function reasonToSkip(ctx: WriteContext, job: Job, spec: JobSpec, catchingUp = false): Promise<string | null> {
  if (await readSetting(ctx, "pause")) return "Everything was paused";
  const board = await ctx.db.board.findUniqueOrThrow({ where: { slug: job.boardSlug } });
  if (board.archivedAt) return "Its board is archived";
  const unfinished = await ctx.db.firing.count({ where: { state: UNFINISHED, jobId: job.id } });
  if (unfinished >= MAX_QUEUED) return `${MAX_QUEUED} runs were waiting already`;
  return spec.overlap === "skip" && unfinished > 0 && !catchingUp ? "The last run had not finished" : null;
}
