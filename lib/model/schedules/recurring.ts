import { nextRun } from "./next";
import { readDate } from "./once";
import { ambiguous, type Calendar, DAY_MS, refuse } from "./schedule";
import { clockText, isUnsure, refuseHalf, splitTimes } from "./times";
import { joinList, MONTHS, readSpan, splitList, WEEKDAYS, weekdayOf } from "./words";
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
    // "Every 9am" names a time, and "every 15" may not.
    const isDaily = split.days === "every" && /[ap]m\b|noon|mid|(?<! 0?0):/.test(text);
    const phrase = isDaily ? "day" : split.days.replace(/^(?:every|on) /, "");
    const days =
      readEveryFew(phrase, todayAt(zone, now)) ?? readWeekly(phrase) ?? readMonthly(phrase) ?? readYearly(phrase);
    if (!days) continue;
    const times = split.times();
    for (const time of times) {
      if (isUnsure(time)) refuseHalf(time);
      if (time.overnight && days.fields !== "* * *") {
        ambiguous(text, `${clockText(time)} on the day that it names`, "on the day after");
      }
    }
    if (weekdayOf(phrase) !== null && !/\bevery\b/.test(text) && !phrase.endsWith("days")) {
      const at = joinList(times.map(clockText));
      if (times.length > 1) refuse(`A one-shot has one time. To repeat, write "every ${phrase} at ${at}".`);
      ambiguous(text, `"this ${phrase} at ${at}", once,`, `"every ${phrase} at ${at}"`);
    }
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

/** The cycle starts on the day of the first run, or on the Monday of its week. */
function withCycle(schedule: Calendar, cycle: NonNullable<Days["cycle"]>, now: Date): Calendar {
  const first = todayAt(schedule.zone, nextRun(schedule, now) ?? now);
  const back = cycle.length === 7 ? (new Date(first).getUTCDay() + 6) % 7 : 0;
  return { ...schedule, cycle: { ...cycle, from: new Date(first - back * DAY_MS).toISOString().slice(0, 10) } };
}

export function readWeekdays(text: string): number[] | null {
  const [, all, except] = /^(.*?),? ?except (?:on )?(.+)$/.exec(text) ?? [];
  if (except !== undefined) {
    const [some, out] = [readWeekdays(all || "day"), readWeekdays(except)];
    const left = out && some?.filter((day) => !out.includes(day));
    return left?.length ? left : null;
  }
  const items = text
    .replace(/^(?:day|daily|everyday)$/, "mon-sun")
    .replace(/^(?:day|daily|everyday),? (?:on |from )?/, "")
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

export function weekdayWords(days: number[]): string {
  return days.join() === "1,2,3,4,5" ? "weekday" : joinList(days.map((day) => WEEKDAYS[day] ?? ""));
}

function readWeekly(text: string): Days | null {
  const days = readWeekdays(text);
  return days && { fields: `* * ${days.join()}`, words: `Every ${weekdayWords(days)}` };
}

/** "Daily", "3 days", "2 weeks on monday" and "other friday". */
function readEveryFew(text: string, today: number): Days | null {
  const [period = "", on] = text
    .replace(/^(?:daily|everyday)$/, "day")
    .replace(/^weekly\b/, "week")
    .replace(/^fortnightly\b/, "2w")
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

const PERIOD = String.raw`(?:(?<count>\d+|other) months?|(?<period>month|quarter)(?:ly)?)`;
const MONTHLY = [
  new RegExp(`^${PERIOD}(?:,? on (?<which>.+))?$`),
  new RegExp(`^(?<which>.+?) (?:of )?(?:every|the) ${PERIOD}$`),
];

/** "Monthly", "quarterly", "1st and 15th of every month", "month on the last day" and "first monday of the month". */
function readMonthly(text: string): Days | null {
  const match = MONTHLY.map((form) => form.exec(text)?.groups).find(Boolean);
  if (!match) return null;
  const step = match.period?.startsWith("quarter") ? 3 : Number(match.count?.replace("other", "2") ?? 1);
  if (12 % step !== 0) refuse(`A year does not divide into steps of ${step} months. Use weeks, or a cron pattern.`);
  const chosen = MONTHS.filter((_, index) => index % step === 0);
  const [month, of] = step === 1 ? ["*", "every month"] : [`1-12/${step}`, joinList(chosen)];
  // The last day of a quarter is in its last month.
  if (step > 1 && /last|end/.test(match.which ?? "")) return null;
  const which = (match.which ?? "1")
    .replace(/^(?:at )?(?:the )?end$/, "last")
    .replace(/\bthe |\bday | day\b/g, "")
    .replace(/[a-z]+/g, (word) => (ORDINALS.includes(word) ? String(ORDINALS.indexOf(word) + 1) : word))
    .replace(/(\d)(?:st|nd|rd|th)\b/g, "$1");

  const [, nth, name = ""] = /^([1-5]|last) ([a-z]+)$/.exec(which) ?? [];
  const weekday = weekdayOf(name);
  if (weekday !== null) {
    const words = `On the ${ORDINALS[Number(nth) - 1] ?? "last"} ${WEEKDAYS[weekday]} of ${of}`;
    return { fields: `* ${month} ${weekday}${nth === "last" ? "L" : `#${nth}`}`, words };
  }

  const days = [...new Set(splitList(which))];
  if (!days.every((day) => /^(?:\d+|last)$/.test(day))) return null;
  const wrong = days.find((day) => Number(day) < 1 || Number(day) > 31);
  if (wrong) refuse(`No month has a day ${wrong}.`);
  const names = joinList(days.map((day) => (day === "last" ? "last day" : ordinal(Number(day)))));
  const months = days.every((day) => Number(day) > 28) ? `${of} that has one` : of;
  return { fields: `${days.join().replace("last", "L")} ${month} *`, words: `On the ${names} of ${months}` };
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
