import fc from "fast-check";
import { expect, test } from "vitest";
import { fuzzing } from "@/lib/testing/fuzz";
import { nextRun, nextRuns, parseSchedule } from ".";

const MINUTE = 60_000;
const DAY = 86_400_000;

function runs(text: string, zone: string, from: string, count: number) {
  return nextRuns(parseSchedule(text, zone, new Date(from)), new Date(from), count);
}

test.each([
  ["0 9 * * *", "Europe/Berlin", "2027-03-27T00:00Z", "27T08:00 28T07:00 29T07:00"],
  ["daily at 9", "Europe/Berlin", "2027-10-30T00:00Z", "30T07:00 31T08:00 01T08:00"],
  ["30 2 * * *", "Europe/Berlin", "2027-03-27T00:00Z", "27T01:30 28T01:30 29T00:30"],
  ["30 2 * * *", "Europe/Berlin", "2027-03-28T01:10Z", "28T01:30 29T00:30"],
  ["30 2 * * *", "Europe/Berlin", "2027-10-30T00:00Z", "30T00:30 31T00:30 01T01:30"],
  ["30 2 * * *", "Europe/Berlin", "2027-10-31T01:10Z", "01T01:30"],
  ["*/15 * * * *", "Europe/Berlin", "2027-10-31T00:30Z", "31T00:45 31T01:00 31T01:15 31T01:30 31T01:45 31T02:00"],
  ["@hourly", "Europe/Berlin", "2027-10-30T23:30Z", "31T00:00 31T01:00 31T02:00"],
  ["0 0-23 * * *", "Europe/Berlin", "2027-10-30T23:30Z", "31T00:00 31T01:00 31T02:00"],
  ["@hourly", "Europe/Berlin", "2027-03-27T23:30Z", "28T00:00 28T01:00 28T02:00"],
  ["15 2 * * *", "Australia/Lord_Howe", "2027-10-01T00:00Z", "01T15:45 02T15:45 03T15:15"],
  ["45 1 * * *", "Australia/Lord_Howe", "2027-04-02T00:00Z", "02T14:45 03T14:45 04T15:15"],
  ["@daily", "America/Sao_Paulo", "2018-11-03T00:00Z", "03T03:00 04T03:00 05T02:00"],
  ["every 2 days at 9", "Europe/Berlin", "2027-03-26T00:00Z", "26T08:00 28T07:00 30T07:00"],
  ["every 1d", "Europe/Berlin", "2027-03-27T08:00Z", "28T08:00 29T08:00"],
])("%s in %s, from %s", (text, zone, from, expected) => {
  const times = expected.split(" ");
  expect(runs(text, zone, from, times.length).map((run) => run.toISOString().slice(8, 16))).toEqual(times);
});

const change = fc.constantFrom(
  ["Europe/Berlin", "2027-03-28T01:00Z"],
  ["Europe/Berlin", "2027-10-31T01:00Z"],
  ["America/New_York", "2027-03-14T07:00Z"],
  ["America/New_York", "2027-11-07T06:00Z"],
  ["Australia/Lord_Howe", "2027-04-03T15:00Z"],
  ["Australia/Lord_Howe", "2027-10-02T15:30Z"],
  ["America/Sao_Paulo", "2018-02-18T02:00Z"],
  ["America/Sao_Paulo", "2018-11-04T03:00Z"],
  ["Antarctica/Troll", "2027-10-31T01:00Z"],
);
const nearby = fc.integer({ min: -180 * MINUTE, max: 180 * MINUTE });

test("a time of day fires once on each day, whatever instant one asks from", () => {
  fc.assert(
    fc.property(change, fc.nat(3), fc.nat(59), nearby, ([zone, at], hour, minute, shift) => {
      const start = new Date(Date.parse(at) - 2 * DAY);
      const schedule = parseSchedule(`${minute} ${hour} * * *`, zone, start);
      const all = nextRuns(schedule, start, 5);
      const days = all.map((run) => Date.parse(run.toLocaleDateString("sv", { timeZone: zone })) / DAY);
      expect(days.map((day) => day - Number(days[0]))).toEqual([0, 1, 2, 3, 4]);
      const from = new Date(Date.parse(at) + shift);
      expect(nextRun(schedule, from)).toEqual(all.find((run) => run > from));
    }),
    fuzzing(100),
  );
});

test("a quarter-hourly pattern never pauses and never doubles", () => {
  fc.assert(
    fc.property(change, nearby, ([zone, at], shift) => {
      const from = new Date(Date.parse(at) + shift);
      const first = Math.floor(from.getTime() / (15 * MINUTE)) + 1;
      const quarters = runs("*/15 * * * *", zone, from.toISOString(), 4).map((run) => run.getTime() / (15 * MINUTE));
      expect(quarters).toEqual([first, first + 1, first + 2, first + 3]);
    }),
    fuzzing(100),
  );
});

test("days of the month agree with a walk through the calendar", () => {
  const days = fc.uniqueArray(fc.oneof(fc.integer({ min: 1, max: 3 }), fc.integer({ min: 27, max: 31 })), {
    minLength: 1,
  });
  fc.assert(
    fc.property(days, fc.nat(800), (chosen, offset) => {
      const from = new Date(Date.UTC(2027, 0, 1 + offset, 12));
      const walk = Array.from({ length: 400 }, (_, index) => new Date(Date.UTC(2027, 0, 2 + offset + index, 6)));
      const expected = walk.filter((day) => chosen.includes(day.getUTCDate())).slice(0, 6);
      expect(runs(`0 6 ${chosen} * *`, "UTC", from.toISOString(), 6)).toEqual(expected);
    }),
    fuzzing(100),
  );
});

test("an interval stays on its grid, however late one asks", () => {
  const start = new Date("2027-01-01T00:00Z");
  fc.assert(
    fc.property(fc.integer({ min: 1, max: 5000 }), fc.nat(), (minutes, late) => {
      const next = Number(nextRun(parseSchedule(`${minutes}m`, "UTC", start), new Date(start.getTime() + late)));
      expect(next - start.getTime()).toBe((Math.floor(late / (minutes * MINUTE)) + 1) * minutes * MINUTE);
    }),
    fuzzing(100),
  );
});
