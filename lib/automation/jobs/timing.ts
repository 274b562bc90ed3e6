import type { JobSpec } from "@/lib/model/jobs";
import { doubtAbout, nextRun, parseInstant, parseSchedule, parseZone, type Schedule } from "@/lib/model/schedules";
import type { Job } from "@/lib/platform/db";
import { specOf, timingOf } from "./store";

/** How far a job has got. */
export type Standing = Pick<Job, "state" | "timesRun" | "nextRunAt" | "pausedReason">;

export const UNSTARTED: Standing = { state: "pending", timesRun: 0, nextRunAt: null, pausedReason: null };

/** Null if the job has run its course. */
export function firstDueTime({ repeat }: JobSpec, timing: Schedule, standing: Standing, now: Date): Date | null {
  const { state, timesRun, nextRunAt } = standing;
  if (repeat !== null && timesRun >= repeat) return null;
  // A one-shot that was confirmed late is still wanted; its window decides whether it runs.
  const isOwed = timing.kind === "once" && timesRun === 0 && state === "pending";
  return nextRunAt ?? nextRun(timing, isOwed ? new Date(0) : now);
}

/** What an edit makes of a job's timing and progress. Only a new schedule starts it afresh. */
export function retime(
  job: Job,
  spec: JobSpec,
  givesSchedule: boolean,
  now: Date,
): { timing: Schedule; standing: Standing } {
  const [before, old] = [specOf(job), timingOf(job)];
  const { timesRun, nextRunAt, pausedReason } = job;
  const isOver = job.state === "completed";
  const read = (zone: string): Schedule => parseSchedule(spec.schedule, zone, now);
  // "In 2h" counts from when it was said, so a finished job that is told it again has a new schedule.
  if (spec.schedule !== before.schedule || (isOver && givesSchedule && old.kind !== "cron")) {
    const state = isOver ? "scheduled" : job.state;
    return { timing: read(spec.timezone), standing: { ...UNSTARTED, state, pausedReason } };
  }
  const standing = { state: job.state, timesRun, nextRunAt, pausedReason };
  // A finished job goes on only if it may now run more often than it has.
  if (isOver && spec.repeat !== before.repeat && firstDueTime(spec, old, standing, now)) standing.state = "scheduled";
  if (spec.timezone === before.timezone) return { timing: old, standing };

  const firstIn = (zone: string): number | undefined => nextRun(read(zone), now)?.getTime();
  // Elapsed time, and a time that has passed, are the same in every zone.
  const isFixed =
    old.kind === "interval" ||
    (old.kind === "once" && (!nextRun(old, now) || firstIn(spec.timezone) === firstIn(old.zone)));
  if (isFixed || standing.state === "completed")
    return { timing: { ...old, zone: parseZone(spec.timezone) }, standing };
  const fresh = read(spec.timezone);
  const isMisread = old.kind === "cron" && doubtAbout(old, spec.schedule, before.timezone, now) !== null;
  return { timing: isMisread ? fresh : inZone(old, fresh.zone), standing: { ...standing, nextRunAt: null } };
}

/** The same days and times on other clocks. Read again, "tomorrow" and "every other week" would count from today. */
function inZone(timing: Schedule, zone: string): Schedule {
  if (timing.kind !== "once") return { ...timing, zone };
  // Swedish writes dates and times as ISO does.
  const wall = new Date(timing.at).toLocaleString("sv", { timeZone: timing.zone });
  return { ...timing, zone, at: parseInstant(wall, zone)?.toISOString() ?? timing.at };
}
