import { ambiguous, DAY_MS, END_OF_TIME, MINUTE_MS, refuse } from "./schedule";
import { inAfternoon, isUnsure, minutesOf, refuseHalf, splitTimes, type TimeOfDay } from "./times";
import { MONTHS, monthOf, readSpan, WEEKDAYS, weekdayOf } from "./words";
import { instantsOf, todayAt } from "./zones";

const ISO = /^(\d{4}-\d\d-\d\d)(?:[t ](\d\d:\d\d)(:\d\d(?:\.\d+)?)? ?(z|utc|[+-]\d\d(?::?\d\d)?)?)?$/;

/** Reads an ISO date or time. With no offset it is on the zone's clocks. Anything else gives null. */
export function parseInstant(text: string, zone: string): Date | null {
  const [, day, time = "00:00", seconds = ":00", offset] = ISO.exec(text.trim().toLowerCase()) ?? [];
  const wall = new Date(`${day}T${time}${seconds}Z`);
  // Date takes 30 February for a day in March.
  if (day === undefined || wall.toJSON()?.slice(0, 10) !== day) return null;
  if (offset === undefined) return new Date(instantsOf(zone, wall.getTime())[0]);
  const [, sign, hours = 0, minutes = 0] = /^([+-])(\d\d):?(\d\d)?$/.exec(offset) ?? [];
  if (Number(hours) > 23 || Number(minutes) > 59) return null;
  return new Date(wall.getTime() - (sign === "-" ? -1 : 1) * (Number(hours) * 60 + Number(minutes)) * MINUTE_MS);
}

/** The instant that "in 2h", an ISO time or "tomorrow at 9" names, or null if the text is no one-shot. */
export function readOnce(whole: string, zone: string, now: Date): number | null {
  const text = whole.replace(/^once,? /, "").replace(/^(?:at|on) (?=\d{4}-)/, "");
  if (/^\d{4}-\d\d-\d\d./.test(text) && ISO.test(text)) {
    return parseInstant(text, zone)?.getTime() ?? refuse(`"${text.toUpperCase()}" is not a real date and time.`);
  }
  const span = text.startsWith("in ") ? readSpan(text.slice(3)) : null;
  if (span !== null) return now.getTime() + span * 1000;

  // A bare number could be a time, a day or a count of minutes.
  if (/^[\d.]+$/.test(text)) return null;
  const today = todayAt(zone, now);
  for (const { days, times } of splitTimes(text)) {
    const candidates = readDays(days, today, text !== whole);
    if (!candidates) continue;
    const [time, ...more] = times();
    if (!time || more.length > 0) refuse('A one-shot has one time. To repeat, write "daily at 9am and 5pm".');
    const instantOn = (day: number, when = time): number => instantsOf(zone, day + minutesOf(when) * MINUTE_MS)[0];
    const isAhead = (instant: number): boolean => instant > now.getTime();
    const isToday = days === "" || days === "today";
    if (isToday && time.bare) {
      const [early, late] = [instantOn(today), instantOn(today, inAfternoon(time))];
      if (days === "today" && !isAhead(early)) return late;
      if (!isAhead(early) && isAhead(late)) refuseHalf(time);
    }
    if (isUnsure(time)) refuseHalf(time);
    const instants = daysOf(time, days, candidates).map((day) => instantOn(day));
    if (!time.overnight && !isToday && /\bmidnight\b/.test(text)) {
      ambiguous(text, `the day's start, "${days} at 00:00",`, `its end, "${days} at 23:59"`);
    }
    return instants.find(isAhead) ?? instants[0] ?? refuse(`"${days}" is not a real date.`);
  }
  return null;
}

/** A night's small hours are on the next day, unless they are already here. */
function daysOf(time: TimeOfDay, days: string, named: number[]): number[] {
  const after = named.map((day) => day + DAY_MS);
  if (days === "today" && (time.overnight || minutesOf(time) === 0)) return [...named, ...after];
  return time.overnight && days !== "" ? after : named;
}

/** The days that the words could mean, the nearest first. */
function readDays(text: string, today: number, saidOnce: boolean): number[] | null {
  if (text === "") return [today, today + DAY_MS];
  if (text === "today") return [today];
  if (text === "tomorrow") return [today + DAY_MS];
  if (/^(?:the )?day after tomorrow$/.test(text)) return [today + 2 * DAY_MS];
  const span = text.startsWith("in ") ? readSpan(text.slice(3)) : null;
  if (span !== null && today + span * 1000 >= END_OF_TIME) refuse(`"${text}" is too far away.`);
  if (span !== null) return (span * 1000) % DAY_MS === 0 ? [today + span * 1000] : null;

  const [, which, name = ""] = /^(?:(next|this) |on )?([a-z]+)$/.exec(text) ?? [];
  const weekday = which || saidOnce ? weekdayOf(name) : null;
  if (weekday !== null) {
    const ahead = (weekday - new Date(today).getUTCDay() + 7) % 7;
    return (which === "next" ? [ahead || 7] : [ahead, ahead + 7]).map((days) => today + days * DAY_MS);
  }

  const [, dayName = "", rest = ""] = /^(?:on )?([a-z]+),? (.+)$/.exec(text) ?? [];
  const named = weekdayOf(dayName);
  const date = readDate(named === null ? text.replace(/^on /, "") : rest);
  if (!date) return null;
  const thisYear = new Date(today).getUTCFullYear();
  // Eight years always hold a 29 February.
  const years = date.year ? [date.year] : Array.from({ length: 9 }, (_, index) => thisYear + index);
  const dates = years
    .map((year) => new Date(Date.UTC(year, date.month - 1, date.day)))
    .filter((day) => day.getUTCDate() === date.day && day.getUTCMonth() === date.month - 1)
    .map((day) => day.getTime());
  const next = dates.find((day) => day >= today);
  if (named === null || next === undefined) return dates;
  if (new Date(next).getUTCDay() !== named)
    refuse(`${rest} is a ${WEEKDAYS[new Date(next).getUTCDay()]}, and not a ${WEEKDAYS[named]}.`);
  return [next];
}

const DATES = [
  /^(?<year>\d{4})[-/](?<month>\d\d?)[-/](?<day>\d\d?)$/,
  /^(?<day>\d\d?)\.(?<month>\d\d?)\.(?<year>\d{4})$/,
  /^(?:the )?(?<day>\d{1,2})(?:st|nd|rd|th)? (?:of )?(?<month>[a-z]+)(?:,? (?<year>\d{4}))?$/,
  /^(?<month>[a-z]+) (?<day>\d{1,2})(?:st|nd|rd|th)?(?:,? (?<year>\d{4}))?$/,
];

/** Reads "2027-03-01", "25/03/2027", "1 march" or "mar 1st, 2027". */
export function readDate(text: string): { year: number | null; month: number; day: number } | null {
  const slashed = /^(\d\d?)[/-](\d\d?)[/-](\d{4})$/.exec(text)?.slice(1).map(Number);
  if (slashed) {
    const [first = 0, second = 0, year = 0] = slashed;
    if (first !== second && MONTHS[first - 1] && MONTHS[second - 1]) {
      ambiguous(text, `"${first} ${MONTHS[second - 1]} ${year}"`, `"${second} ${MONTHS[first - 1]} ${year}"`);
    }
    return { year, month: Math.min(first, second), day: Math.max(first, second) };
  }
  const { year, month: name = "", day } = DATES.map((form) => form.exec(text)?.groups).find(Boolean) ?? {};
  const month = /^\d+$/.test(name) ? Number(name) : monthOf(name);
  return month === null ? null : { year: year ? Number(year) : null, month, day: Number(day) };
}
