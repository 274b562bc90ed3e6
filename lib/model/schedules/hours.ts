import { describeSpan } from "./describe";
import { readWeekdays, weekdayWords } from "./recurring";
import { type Calendar, refuse } from "./schedule";
import { clockText, inAfternoon, isUnsure, minutesOf, readTimes, refuseHalf, TIME } from "./times";
import { readSpan } from "./words";

const DAY_MINUTES = 1440;
const WINDOW = new RegExp(`,? (?:from |between )?(${TIME})(?: (?:to|and|until|till|through|-) |-)(${TIME})(?=,? |$)`);
const PAST =
  /,? (?:on the (half[ -])?hour|at (?::|minute )(\d\d?)|at (\d\d?)(?: minutes)? past(?: the hour)?)(?=,? |$)/;

/** Reads "hourly at :15" or "every 2 hours from 8am to 6pm on weekdays". Anything else gives null. */
export function readHours(text: string, zone: string): Calendar | null {
  const [window = "", from, to] = WINDOW.exec(text) ?? [];
  const [past = "", half, ...marks] = PAST.exec(text) ?? [];
  const parts = splitDays(text.replace(window, "").replace(past, ""));
  if (!parts) return null;
  const { step, days } = parts;
  if (step < 1) refuse("A job can run at most once a minute.");
  if (!Number.isInteger(step) || step >= DAY_MINUTES) return null;
  const offset = half ? 30 : Number(marks.find(Boolean) ?? 0);
  if (offset > 59) refuse(`An hour has no minute ${offset}.`);
  const every = describeSpan(step * 60).replace(/^1 (?=\w+$)/, "");
  if (!window && DAY_MINUTES % step !== 0) {
    refuse(`A day does not divide into steps of ${every}. Say where they start and end, as in "from 9am to 5pm".`);
  }
  const [start, end] = window ? readWindow(`${from}, ${to}`) : [0, DAY_MINUTES - 1];
  if (end >= DAY_MINUTES && days.length < 7) {
    refuse("Those hours pass midnight, so it is unclear which days they are on. Make a job for each side of it.");
  }
  const first = past ? start + ((offset - (start % 60) + 60) % 60) : start;
  const times = Array.from({ length: Math.floor((end - first) / step) + 1 }, (_, index) => first + index * step);
  const clock = (minutes = first): string => clockText({ hour: Math.floor(minutes / 60) % 24, minute: minutes % 60 });
  const when = window ? `from ${clock()} to ${clock(times.at(-1))}` : `counted from ${clock()}`;
  const words = `Every ${every} ${when}${days.length < 7 ? `, every ${weekdayWords(days)}` : ""}`;
  return { kind: "cron", zone, patterns: patternsOf(times, days.length < 7 ? days.join() : "*"), words };
}

/** The days may come before the step, or after it. */
function splitDays(text: string): { step: number; days: number[] } | null {
  const words = text.replace(/\bhourly\b/, "every hour").split(/,? /);
  for (let cut = words.length; cut > 0; cut--) {
    const halves = [words.slice(0, cut).join(" "), words.slice(cut).join(" ")];
    for (const [span = "", on = ""] of [halves, halves.toReversed()]) {
      const seconds = span.startsWith("every ") ? readSpan(span.slice(6)) : null;
      const days = seconds === null ? null : readWeekdays(on.replace(/^(?:on|every) /, "") || "day");
      if (seconds !== null && days) return { step: seconds / 60, days };
    }
  }
  return null;
}

/** In minutes from midnight. "From 9 to 5" ends in the afternoon, and "from 10pm to 2am" on the next day. */
function readWindow(text: string): [number, number] {
  const [first = "", last = ""] = text.split(", ");
  const [from] = /^[\d:.]+$/.test(last) && Number.parseInt(last, 10) < 12 ? readTimes(first) : readTimes(text);
  const [to] = readTimes(last);
  if (!from || !to) return refuse(`"${text}" is not two times of day.`);
  if (isUnsure(from)) refuseHalf(from);
  const isAfternoon = to.bare && minutesOf(to) <= minutesOf(from) && minutesOf(inAfternoon(to)) > minutesOf(from);
  const [start, end] = [minutesOf(from), minutesOf(isAfternoon ? inAfternoon(to) : to)];
  return [start, end > start ? end : end + DAY_MINUTES];
}

/** One pattern for all the minutes that have the same hours. */
function patternsOf(times: number[], weekdays: string): string[] {
  const minutesByHours = new Map<string, number[]>();
  for (const minute of new Set(times.map((time) => time % 60))) {
    const hours = times.filter((time) => time % 60 === minute).map((time) => Math.floor(time / 60) % 24);
    minutesByHours.set(hours.join(), [...(minutesByHours.get(hours.join()) ?? []), minute]);
  }
  return [...minutesByHours].map(([hours, minutes]) => `0 ${minutes.join()} ${hours} * * ${weekdays}`);
}
