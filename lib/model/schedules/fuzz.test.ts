import fc from "fast-check";
import { expect, test } from "vitest";
import { isRefusal } from "@/lib/model/errors";
import { fuzzing } from "@/lib/testing/fuzz";
import { describeSchedule, nextRuns, parseSchedule } from ".";

const DAY = 86_400_000;
const DAYS = ["sunday", "monday", "tuesday", "wednesday", "thursday", "friday", "saturday"];

const now = fc.integer({ min: 1_800_000_000, max: 2_100_000_000 }).map((seconds) => new Date(seconds * 1000));
const zone = fc.constantFrom("UTC", "Europe/Berlin", "America/St_Johns", "Australia/Lord_Howe", "Pacific/Apia");
const upTo = (min, max) => Array.from({ length: max - min + 1 }, (_, index) => min + index);

/** A cron field, with the values that it stands for. */
function field(min, max) {
  const value = fc.integer({ min, max });
  const step = fc.integer({ min: 1, max: Math.min(7, max) });
  const every = (values, nth) => values.filter((_, index) => index % nth === 0);
  const item = fc.oneof(
    value.map((one) => ({ text: `${one}`, values: [one] })),
    step.map((nth) => ({ text: `*/${nth}`, values: every(upTo(min, max), nth) })),
    fc.tuple(value, value, step).map(([from, to, nth]) => ({
      text: `${from}-${to}/${nth}`,
      values: every(from <= to ? upTo(from, to) : [...upTo(from, max), ...upTo(min, to)], nth),
    })),
  );
  return fc.array(item, { minLength: 1, maxLength: 2 }).map((items) => ({
    text: items.map(({ text }) => text).join(),
    values: upTo(min, max).filter((one) => items.some(({ values }) => values.includes(one))),
  }));
}

/** The first runs after `from`, found by looking at each day in turn. */
function walk(from, count, counts, minutesOfDay) {
  const runs = [];
  for (let day = Math.floor(from / DAY) * DAY; runs.length < count && day < +from + 9000 * DAY; day += DAY) {
    if (counts(new Date(day)))
      runs.push(...minutesOfDay.map((minute) => new Date(day + minute * 60_000)).filter((run) => run > from));
  }
  return runs.slice(0, count);
}

test("a cron pattern runs when a walk through the calendar says so", () => {
  const days = fc.oneof(
    field(1, 31)
      .filter(({ values }) => values[0] <= 28)
      .map((days) => ({ monthly: true, ...days })),
    field(0, 6).map((days) => ({ monthly: false, ...days })),
  );
  const property = fc.property(
    field(0, 59),
    field(0, 23),
    days,
    field(1, 12),
    now,
    (minute, hour, day, month, from) => {
      const text = [
        minute.text,
        hour.text,
        day.monthly ? day.text : "*",
        month.text,
        day.monthly ? "*" : day.text,
      ].join(" ");
      const counts = (date) =>
        month.values.includes(date.getUTCMonth() + 1) &&
        day.values.includes(day.monthly ? date.getUTCDate() : date.getUTCDay());
      const times = hour.values.flatMap((h) => minute.values.map((m) => h * 60 + m));
      expect(nextRuns(parseSchedule(text, "UTC", from), from, 4), text).toEqual(walk(from, 4, counts, times));
    },
  );
  fc.assert(property, fuzzing(150));
});

test("days and a time in words run then, however they are spelt, and their description says the same", () => {
  const spelling = fc.record({
    short: fc.boolean(),
    twelve: fc.boolean(),
    timeFirst: fc.boolean(),
    joint: fc.constantFrom(", ", " and ", "/", ","),
    upper: fc.boolean(),
  });
  const days = fc.uniqueArray(fc.nat(6), { minLength: 1 });
  const property = fc.property(days, fc.nat(23), fc.nat(59), spelling, now, (chosen, hour, minute, how, from) => {
    const names = chosen.map((day) => (how.short ? DAYS[day].slice(0, 3) : DAYS[day])).join(how.joint);
    const minutes = String(minute).padStart(2, "0");
    const time = how.twelve
      ? `${hour % 12 || 12}:${minutes}${hour < 12 ? "am" : " p.m."}`
      : `${hour < 7 ? "0" : ""}${hour}:${minutes}`;
    const text = how.timeFirst ? `at ${time} every ${names}` : `every ${names} at ${time}`;
    const schedule = parseSchedule(how.upper ? text.toUpperCase() : text, "UTC", from);
    const expected = walk(from, 8, (date) => chosen.includes(date.getUTCDay()), [hour * 60 + minute]);
    expect(nextRuns(schedule, from, 8), text).toEqual(expected);
    expect(nextRuns(parseSchedule(schedule.words, "UTC", from), from, 8), schedule.words).toEqual(expected);
  });
  fc.assert(property, fuzzing(150));
});

test("any text is refused as a schedule, or has runs that lie ahead, in order, and survive being stored", () => {
  const words = `every each other in at on of the and to once next last first 1st 31st 0 1 2 9 24 29 60 99999999999 1.5
    9am 12pm 9:30 25:00 noon midnight half an hour hours 5m 2h 3d week weeks day days month year daily monthly weekdays
    weekend mon friday feb march today tomorrow 2031-02-29 2040-01-31 2040-01-31T09:00+02:00 * */5 5/0 22-2 ? L 5#3 , @daily`;
  const word = fc.constantFrom(...words.split(/\s+/));
  const cronWord = fc.constantFrom(
    ..."* * * 0 1 2 7 31 */5 22-2 l 5l 15w 5#3 5#6 ? feb fri-mon 1,,2 1-2-3 -1".split(" "),
  );
  const sound = [
    "every 2 weeks on monday at 9am",
    "1st and 15th of every month at 8:30",
    "tomorrow at noon",
    "in 2 hours",
  ];
  const text = fc.oneof(
    fc.string({ unit: "binary" }),
    fc.array(word, { maxLength: 5 }).map((list) => list.join(" ")),
    fc.array(cronWord, { minLength: 5, maxLength: 6 }).map((list) => list.join(" ")),
    fc
      .tuple(fc.constantFrom(...sound), fc.nat(6), word)
      .map(([line, at, other]) => line.split(" ").toSpliced(at, 1, other).join(" ")),
  );
  let read = 0;
  const property = fc.property(text, zone, now, (typed, place, from) => {
    let schedule: ReturnType<typeof parseSchedule>;
    try {
      schedule = parseSchedule(typed, place, from);
    } catch (error) {
      if (!isRefusal(error, "invalid")) throw error;
      expect([error.details.field, error.message]).toEqual(["schedule", expect.not.stringMatching(/undefined|NaN/)]);
      return;
    }
    read += 1;
    const runs = nextRuns(schedule, from, 3).map(Number);
    expect(runs[0]).toBeGreaterThan(+from);
    for (const [index, run] of runs.slice(1).entries()) expect(run - runs[index]).toBeGreaterThanOrEqual(60_000);
    expect(nextRuns(JSON.parse(JSON.stringify(schedule)), from, 3).map(Number)).toEqual(runs);
    expect(describeSchedule(schedule)).not.toMatch(/undefined|NaN|Invalid/);
  });
  fc.assert(property, fuzzing(1500));
  expect(read, "so few texts were schedules that the test says little").toBeGreaterThan(50);
});
