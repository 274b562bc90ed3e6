import { openAttention } from "@/lib/cards/attention";
import { clip, plural } from "@/lib/model/format";
import { type FiringOutcome, jobPath } from "@/lib/model/job-words";
import type { WriteContext } from "@/lib/platform/context";
import type { Firing, Job } from "@/lib/platform/db";
import { enqueue } from "@/lib/platform/outbox";
import { failureTargets } from "./plan";
import { noteOnJob, specOf } from "./store";
import { alertKey, takeOffSchedule } from "./transitions";

const REASON_CHARACTERS = 4000;

interface Ending {
  outcome: FiringOutcome;
  output?: string;
  reason?: string;
  cardId?: string;
  /** The failure was not the job's own doing, as when Muster was stopped. */
  blameless?: boolean;
}

/** Ends a firing that ran. What it delivers is only queued here, and has an outcome of its own. */
export async function finishFiring(
  ctx: WriteContext,
  firing: Firing,
  { blameless, ...ending }: Ending,
): Promise<Firing> {
  const job = await ctx.db.job.findUniqueOrThrow({ where: { id: firing.jobId } });
  const spec = specOf(job);
  const reason = ending.reason && clip(ctx.app.redactor.text(ending.reason), REASON_CHARACTERS);
  const finished = await ctx.db.firing.update({
    where: { id: firing.id },
    data: {
      ...ending,
      reason,
      state: "ran",
      startedAt: firing.startedAt ?? ctx.now,
      endedAt: ctx.now,
      expiresAt: null,
    },
  });
  await noteOnJob(ctx, job, { kind: "job_ran", firing: firing.id, outcome: ending.outcome });
  // Whether a card's firing has succeeded is known only when the card ends.
  if (ending.outcome === "pending") return finished;
  if (ending.outcome !== "failed") {
    if (job.failures > 0) await ctx.db.job.update({ where: { id: job.id }, data: { failures: 0 } });
    if (ending.outcome === "ok")
      await send(ctx, job, firing, spec.deliver, { title: job.name, text: ending.output ?? "" });
    return finished;
  }
  const pauses = !blameless && (await countFailure(ctx, job, reason));
  await reportTrouble(ctx, job, firing, pauses ? "failed again, and is paused" : "failed", reason ?? "");
  return finished;
}

/** Says whether this failure has paused the job. */
export async function countFailure(ctx: WriteContext, job: Job, reason?: string): Promise<boolean> {
  const failures = job.failures + 1;
  await ctx.db.job.update({ where: { id: job.id }, data: { failures } });
  const pauses = job.state === "scheduled" && failures >= specOf(job).max_failures;
  if (pauses) await pauseAndAlert(ctx, job, `It failed ${plural(failures, "time")} in a row`, reason);
  return pauses;
}

export function reportTrouble(ctx: WriteContext, job: Job, firing: Firing, what: string, text: string): Promise<void> {
  return send(ctx, job, firing, failureTargets(specOf(job)), { title: `${job.name} ${what}`, text, failure: true });
}

async function send(
  ctx: WriteContext,
  job: Job,
  firing: Firing,
  addresses: string[],
  message: { title: string; text: string; failure?: boolean },
): Promise<void> {
  const about = { link: jobPath(job.id), boardSlug: job.boardSlug, personId: job.ownerId, firingId: firing.id };
  for (const to of addresses) await enqueue(ctx, { to, ...message, ...about });
}

async function pauseAndAlert(ctx: WriteContext, job: Job, why: string, last?: string): Promise<void> {
  await takeOffSchedule(ctx, job, why);
  await openAttention(ctx, alertKey(job), {
    kind: "alert",
    role: "orchestrator",
    personId: job.ownerId,
    boardSlug: job.boardSlug,
    title: `The job ${job.name} is paused`,
    detail: `${why}. The last: ${last}`,
    link: jobPath(job.id),
  });
}
