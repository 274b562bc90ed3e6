import { Refusal } from "@/lib/model/errors";

const DAY_MS = 86_400_000;
/** Every zone's offset is a multiple of this, and less than 60 of them. */
const STEP_MS = 900_000;

/** In milliseconds. The end is not part of it. */
export interface Span {
  start: number;
  end: number;
}

export interface Period extends Span {
  days: (Span & { date: string })[];
}

/** Calendar days in a time zone, so one may have 23 or 25 hours. Today ends just after now. */
export function periodOf(now: Date, count: number, timeZone: string, until?: string): Period {
  const format = new Intl.DateTimeFormat("en", { timeZone, year: "numeric", month: "2-digit", day: "2-digit" });
  const dateAt = (time: number): string => {
    const parts = Object.fromEntries(format.formatToParts(time).map(({ type, value }) => [type, value]));
    return `${parts.year}-${parts.month}-${parts.day}`;
  };
  const today = dateAt(now.getTime());
  if (until !== undefined && (until > today || until < "1971")) {
    throw new Refusal("invalid", `The last day must lie between 1971 and today, ${today}.`, { field: "until" });
  }
  const last = Date.parse(until ?? today);
  const dateOf = (index: number): string => new Date(last + (index - count + 1) * DAY_MS).toISOString().slice(0, 10);
  const startOf = (index: number): number => Math.min(now.getTime() + 1, firstInstant(dateOf(index), dateAt));
  const days = Array.from({ length: count }, (_, i) => ({ date: dateOf(i), start: startOf(i), end: startOf(i + 1) }));
  return { start: startOf(0), end: startOf(count), days };
}

/** Searched for, because where clocks go forward at midnight the day has no 00:00. */
function firstInstant(date: string, dateAt: (time: number) => string): number {
  const midnight = Date.parse(date);
  let [before, within] = [-60, 60];
  while (within - before > 1) {
    const middle = Math.floor((before + within) / 2);
    if (dateAt(midnight + middle * STEP_MS) >= date) within = middle;
    else before = middle;
  }
  return midnight + within * STEP_MS;
}

export function contains({ start, end }: Span, time: number): boolean {
  return time >= start && time < end;
}
