import type { JobVerb } from "@/lib/model/job-words";
import { type Context, checkMoves, type MoveGuard } from "@/lib/platform/context";
import type { Job } from "@/lib/platform/db";
import { confirmJob, requireMayConfirm, updateJob } from "./author";
import {
  pauseJob,
  removeJob,
  requireMayRun,
  requirePausable,
  requireResumable,
  requireUnderWay,
  resumeJob,
  runJobNow,
  stopJob,
} from "./control";
import { loadLiveJob, requireNotScheduled } from "./store";
import { requireMayChange } from "./transitions";

const GUARDS: Record<JobVerb, MoveGuard<Job>> = {
  update: onLiveJob(updateJob, (ctx, job) => requireMayChange(ctx, job, "change a job")),
  confirm: onLiveJob(confirmJob, requireMayConfirm),
  pause: onLiveJob(pauseJob, (_ctx, job) => requirePausable(job)),
  resume: onLiveJob(resumeJob, (_ctx, job) => requireResumable(job)),
  run: onLiveJob(runJobNow, requireMayRun),
  stop: onLiveJob(stopJob, requireUnderWay),
  remove: onLiveJob(removeJob, (ctx, job) => requireMayChange(ctx, job, "remove a job")),
};

export async function movesOnJob(ctx: Context, job: Job): Promise<JobVerb[]> {
  return (await checkMoves(ctx, GUARDS, job)).moves;
}

function onLiveJob(operation: MoveGuard<Job>["operation"], guard: MoveGuard<Job>["guard"]): MoveGuard<Job> {
  return {
    operation,
    async guard(ctx, job) {
      requireNotScheduled(ctx);
      return guard(ctx, await loadLiveJob(ctx, job.id));
    },
  };
}
