import { nextRun } from "./next";
import { readDate } from "./once";
import { type Calendar, DAY_MS, refuse } from "./schedule";
import { joinList, MONTHS, readSpan, splitList, splitTimes, type TimeOfDay, WEEKDAYS, weekdayOf } from "./words";
import { todayAt } from "./zones";

interface Days {
  /** Cron's day, month and weekday. */
  fields: string;
  words: string;
  cycle?: { every: number; length: number };
}

/** Reads "weekdays at 9am", "every 3 days at 7" or "1st of every month at 8am". Anything else gives null. */
export function readRecurring(text: string, zone: string, now: Date): Calendar | null {
  for (const split of splitTimes(text)) {
    const phrase = split.days.replace(/^(?:every|on) /, "");
    const days =
      readWeekly(phrase) ?? readEveryFew(phrase, todayAt(zone, now)) ?? readMonthly(phrase) ?? readYearly(phrase);
    if (!days) continue;
    const times = split.times();
    const schedule: Calendar = {
      kind: "cron",
      zone,
      patterns: [...new Set(times.map(({ hour, minute }) => `0 ${minute} ${hour} ${days.fields}`))],
      words: `${days.words} at ${joinList([...new Set(times.map(clockText))].sort())}`,
    };
    return days.cycle ? withCycle(schedule, days.cycle, now) : schedule;
  }
  return null;
}

function clockText({ hour, minute }: TimeOfDay): string {
  return [hour, minute].map((part) => String(part).padStart(2, "0")).join(":");
}

/** The cycle starts on the day of the first run, or on the Monday of its week. */
function withCycle(schedule: Calendar, cycle: NonNullable<Days["cycle"]>, now: Date): Calendar {
  const first = todayAt(schedule.zone, nextRun(schedule, now) ?? now);
  const back = cycle.length === 7 ? (new Date(first).getUTCDay() + 6) % 7 : 0;
  return { ...schedule, cycle: { ...cycle, from: new Date(first - back * DAY_MS).toISOString().slice(0, 10) } };
}

function readWeekdays(text: string): number[] | null {
  const items = text
    .replace(/\b(?:week ?|work ?|working |business )days?\b/g, "mon-fri")
    .replace(/\bweekends?\b/g, "sat-sun")
    .replace(/ (?:to|through|thru|-) /g, "-");
  const days = new Set<number>();
  for (const item of splitList(items)) {
    const [from = null, to = from, ...more] = item.split("-").map(weekdayOf);
    if (from === null || to === null || more.length > 0) return null;
    for (let step = 0; step <= (to - from + 7) % 7; step++) days.add((from + step) % 7);
  }
  return [1, 2, 3, 4, 5, 6, 0].filter((day) => days.has(day));
}

function weekdayWords(days: number[]): string {
  return days.join() === "1,2,3,4,5" ? "weekday" : joinList(days.map((day) => WEEKDAYS[day] ?? ""));
}

function readWeekly(text: string): Days | null {
  const days = readWeekdays(text);
  return days && { fields: `* * ${days.join()}`, words: `Every ${weekdayWords(days)}` };
}

/** "Daily", "3 days", "2 weeks on monday" and "other friday". */
function readEveryFew(text: string, today: number): Days | null {
  const [period = "", on] = text
    .replace(/^(?:daily|nightly|everyday|morning)$/, "day")
    .replace(/^weekly\b/, "week")
    .replace(/^other (?!day$|week\b)/, "2w on ")
    .split(/ on (.*)/);
  const every = ((readSpan(period) ?? 0) * 1000) / DAY_MS;
  if (every < 1 || !Number.isInteger(every)) return null;
  if (every > 3660) refuse("A job cannot wait more than ten years between runs.");
  if (every % 7 !== 0) {
    if (on !== undefined) return null;
    if (every === 1) return { fields: "* * *", words: "Every day" };
    return { fields: "* * *", words: `Every ${every} days`, cycle: { every, length: 1 } };
  }
  const days = on === undefined ? [new Date(today).getUTCDay()] : readWeekdays(on);
  if (!days) return null;
  const fields = `* * ${days.join()}`;
  if (every === 7) return { fields, words: `Every ${weekdayWords(days)}` };
  const names = joinList(days.map((day) => WEEKDAYS[day] ?? ""));
  return { fields, words: `Every ${every / 7} weeks on ${names}`, cycle: { every, length: 7 } };
}

const ORDINALS = ["first", "second", "third", "fourth", "fifth"];

function ordinal(day: number): string {
  return `${day}${(day < 11 || day > 13 ? ["th", "st", "nd", "rd"][day % 10] : null) ?? "th"}`;
}

/** "Monthly", "1st and 15th of every month", "month on the last day" and "first monday of the month". */
function readMonthly(text: string): Days | null {
  const match = /^month(?:ly)?(?: on (.+))?$/.exec(text) ?? /^(.+?) (?:of )?(?:every|the) month$/.exec(text);
  if (!match) return null;
  const which = (match[1] ?? "1")
    .replace(/\bthe |\bday | day\b/g, "")
    .replace(/[a-z]+/g, (word) => (ORDINALS.includes(word) ? String(ORDINALS.indexOf(word) + 1) : word))
    .replace(/(\d)(?:st|nd|rd|th)\b/g, "$1");

  const [, nth, name = ""] = /^([1-5]|last) ([a-z]+)$/.exec(which) ?? [];
  const weekday = weekdayOf(name);
  if (weekday !== null) {
    const words = `On the ${ORDINALS[Number(nth) - 1] ?? "last"} ${WEEKDAYS[weekday]} of every month`;
    return { fields: `* * ${weekday}${nth === "last" ? "L" : `#${nth}`}`, words };
  }

  const days = [...new Set(splitList(which))];
  if (!days.every((day) => /^(?:\d+|last)$/.test(day))) return null;
  const wrong = days.find((day) => Number(day) < 1 || Number(day) > 31);
  if (wrong) refuse(`No month has a day ${wrong}.`);
  const names = joinList(days.map((day) => (day === "last" ? "last day" : ordinal(Number(day)))));
  const months = days.every((day) => Number(day) > 28) ? "every month that has one" : "every month";
  return { fields: `${days.join().replace("last", "L")} * *`, words: `On the ${names} of ${months}` };
}

/** "Yearly", "year on 1 march" and, after "every", "march 1st". */
function readYearly(text: string): Days | null {
  const date = readDate(
    text.replace(/^(?:year|yearly|annually)$/, "1 jan").replace(/^(?:year|yearly|annually) on /, ""),
  );
  if (!date || date.year !== null) return null;
  if (date.day < 1 || date.day > 31) refuse(`No month has a day ${date.day}.`);
  return { fields: `${date.day} ${date.month} *`, words: `Every year on ${date.day} ${MONTHS[date.month - 1]}` };
}
