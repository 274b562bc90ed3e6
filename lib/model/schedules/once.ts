import { DAY_MS, END_OF_TIME, MINUTE_MS, refuse } from "./schedule";
import { monthOf, readSpan, splitTimes, type TimeOfDay, weekdayOf } from "./words";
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
  for (const { days, times } of splitTimes(text)) {
    const candidates = readDays(days, todayAt(zone, now), text !== whole);
    if (!candidates) continue;
    const [time, ...more] = times();
    if (!time || more.length > 0) refuse('A one-shot has one time. To repeat, write "daily at 9am and 5pm".');
    const instants = candidates.map((day) => instantsOf(zone, at(day, time))[0]);
    return (
      instants.find((instant) => instant > now.getTime()) ?? instants[0] ?? refuse(`"${days}" is not a real date.`)
    );
  }
  return null;
}

function at(day: number, { hour, minute }: TimeOfDay): number {
  return day + (hour * 60 + minute) * MINUTE_MS;
}

/** The days that the words could mean, the nearest first. */
function readDays(text: string, today: number, saidOnce: boolean): number[] | null {
  if (text === "") return [today, today + DAY_MS];
  if (text === "today") return [today];
  if (text === "tomorrow") return [today + DAY_MS];
  const span = text.startsWith("in ") ? readSpan(text.slice(3)) : null;
  if (span !== null && today + span * 1000 >= END_OF_TIME) refuse(`"${text}" is too far away.`);
  if (span !== null) return (span * 1000) % DAY_MS === 0 ? [today + span * 1000] : null;

  const [, which, name = ""] = /^(?:(next|this) |on )?([a-z]+)$/.exec(text) ?? [];
  const weekday = which || saidOnce ? weekdayOf(name) : null;
  if (weekday !== null) {
    const ahead = (weekday - new Date(today).getUTCDay() + 7) % 7;
    return (which === "next" ? [ahead || 7] : [ahead, ahead + 7]).map((days) => today + days * DAY_MS);
  }

  const date = readDate(text.replace(/^on /, ""));
  if (!date) return null;
  const thisYear = new Date(today).getUTCFullYear();
  // Eight years always hold a 29 February.
  const years = date.year ? [date.year] : Array.from({ length: 9 }, (_, index) => thisYear + index);
  return years
    .map((year) => new Date(Date.UTC(year, date.month - 1, date.day)))
    .filter((day) => day.getUTCDate() === date.day && day.getUTCMonth() === date.month - 1)
    .map((day) => day.getTime());
}

const DATES = [
  /^(?<year>\d{4})-(?<month>\d\d)-(?<day>\d\d)$/,
  /^(?:the )?(?<day>\d{1,2})(?:st|nd|rd|th)? (?:of )?(?<month>[a-z]+)(?:,? (?<year>\d{4}))?$/,
  /^(?<month>[a-z]+) (?<day>\d{1,2})(?:st|nd|rd|th)?(?:,? (?<year>\d{4}))?$/,
];

/** Reads "2027-03-01", "1 march" or "mar 1st, 2027". */
export function readDate(text: string): { year: number | null; month: number; day: number } | null {
  const { year, month: name = "", day } = DATES.map((form) => form.exec(text)?.groups).find(Boolean) ?? {};
  const month = /^\d+$/.test(name) ? Number(name) : monthOf(name);
  return month === null ? null : { year: year ? Number(year) : null, month, day: Number(day) };
}
