import { Refusal } from "../errors";
import { joinList } from "./words";

/** A schedule as it was understood. It is plain JSON, and its instants are ISO strings. */
export type Schedule = Once | Interval | Calendar;

interface Once {
  kind: "once";
  zone: string;
  at: string;
}

/** Elapsed time, whatever the clocks do. The first run is one period after `start`. */
interface Interval {
  kind: "interval";
  zone: string;
  seconds: number;
  start: string;
}

/** Times on the zone's wall clock. */
export interface Calendar {
  kind: "cron";
  zone: string;
  /** As croner reads them, seconds first. "At 9:00 and 17:30" takes two. */
  patterns: string[];
  /**
   * For "every 3 days" and "every 2 weeks", which cron cannot say. In each period of `every` days, only the first
   * `length` days have runs.
   */
  cycle?: { from: string; every: number; length: number };
  /** Set when the schedule was given in words. */
  words?: string;
}

export const MINUTE_MS = 60_000;
export const DAY_MS = 86_400_000;
/** No run lies past this. */
export const END_OF_TIME = Date.UTC(2999, 0, 1);

export function refuse(message: string): never {
  throw new Refusal("invalid", message, { field: "schedule" });
}

/** Each reading says how to write it, where it can. */
export function ambiguous(text: string, ...readings: string[]): never {
  return refuse(`"${text}" could mean ${joinList(readings, "disjunction")}. Say which.`);
}
