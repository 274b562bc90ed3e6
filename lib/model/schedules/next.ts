import { compile } from "./pattern";
import { type Calendar, DAY_MS, END_OF_TIME, type Schedule } from "./schedule";
import { instantsOf, offsetsAround } from "./zones";

/** The first run strictly after an instant, or null when none is left. */
export function nextRun(schedule: Schedule, after: Date): Date | null {
  const next = nextInstant(schedule, after.getTime());
  return next < END_OF_TIME ? new Date(next) : null;
}

export function nextRuns(schedule: Schedule, after: Date, count: number): Date[] {
  const runs: Date[] = [];
  while (runs.length < count) {
    const next = nextRun(schedule, runs.at(-1) ?? after);
    if (!next) break;
    runs.push(next);
  }
  return runs;
}

function nextInstant(schedule: Schedule, after: number): number {
  switch (schedule.kind) {
    case "once":
      return Date.parse(schedule.at) > after ? Date.parse(schedule.at) : END_OF_TIME;
    case "interval": {
      const [start, period] = [Date.parse(schedule.start), schedule.seconds * 1000];
      return start + period * Math.max(1, Math.floor((after - start) / period) + 1);
    }
    case "cron":
      return Math.min(...schedule.patterns.map((pattern) => nextOnTheWall(schedule, pattern, after)));
  }
}

/**
 * Near a change of the clocks, wall times are not in the order of their instants. So this starts at the earliest wall
 * time that could still lie ahead, and looks on until no later one could come sooner.
 */
function nextOnTheWall({ zone, cycle }: Calendar, pattern: string, after: number): number {
  const cron = compile(pattern);
  // A pattern for every hour names no time of day, so it keeps going through an hour that is repeated.
  const keepsGoing = coversEveryHour(pattern);
  let best = END_OF_TIME;
  let wall = after + Math.min(...offsetsAround(zone, after));
  for (;;) {
    wall = cron.nextRun(new Date(wall))?.getTime() ?? END_OF_TIME;
    if (wall - Math.max(...offsetsAround(zone, wall)) >= best || wall >= END_OF_TIME) return best;
    const resumes = cycle ? resumesAt(cycle, wall) : wall;
    if (resumes > wall) {
      wall = resumes - 1000;
      continue;
    }
    const instants = instantsOf(zone, wall).slice(0, keepsGoing ? 2 : 1);
    best = Math.min(best, ...instants.filter((instant) => instant > after));
    if (best <= wall - Math.max(...offsetsAround(zone, wall))) return best;
  }
}

function coversEveryHour(pattern: string): boolean {
  const hours = pattern.split(" ")[2];
  if (hours === "*") return true;
  if (!/[,/-]/.test(hours ?? "")) return false;
  const runs = compile(`0 0 ${hours} * * *`).nextRuns(24, new Date(DAY_MS - 1000));
  return (runs.at(-1)?.getTime() ?? END_OF_TIME) < 2 * DAY_MS;
}

/** Returns `wall` if the cycle includes its day, or else the start of the next day that the cycle includes. */
function resumesAt({ from, every, length }: NonNullable<Calendar["cycle"]>, wall: number): number {
  const start = Date.parse(from);
  if (wall < start) return start;
  const into = (wall - start) % (every * DAY_MS);
  return into < length * DAY_MS ? wall : wall - into + every * DAY_MS;
}
