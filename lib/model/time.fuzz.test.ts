import fc from "fast-check";
import { expect, test } from "vitest";
import { fuzzing } from "@/lib/testing/fuzz";
import { duration } from "./fields";
import { parseDay, parseDuration } from "./time";

const SECONDS = { d: 86_400, h: 3600, m: 60, s: 1 };
const YEAR = 366 * SECONDS.d;

const part = fc.record({
  quarters: fc.oneof(fc.nat(400), fc.nat(4e8)),
  unit: fc.constantFrom("d", "h", "m", "s"),
  gap: fc.constantFrom("", " "),
  upper: fc.boolean(),
});
const written = fc.array(part, { minLength: 1, maxLength: 4 }).map((parts) => ({
  text: parts
    .map(({ quarters, unit, gap, upper }) => `${quarters / 4}${gap}${upper ? unit.toUpperCase() : unit}${gap}`)
    .join(""),
  seconds: Math.round(parts.reduce((sum, { quarters, unit }) => sum + quarters * SECONDS[unit], 0) / 4),
}));

test("a duration is the sum of its parts, and a field takes it from a second to a year", () => {
  const property = fc.property(written, ({ text, seconds }) => {
    expect(parseDuration(text)).toBe(seconds);
    expect(duration.safeParse(text).data).toBe(seconds >= 1 && seconds <= YEAR ? seconds : undefined);
  });
  fc.assert(property, fuzzing(500));
});

test("a character that is no part of a duration is never skipped", () => {
  const stray = fc.oneof(fc.constantFrom(..."-+,:ey\0٣"), fc.string({ unit: "binary", minLength: 1, maxLength: 1 }));
  const property = fc.property(written, fc.nat(), stray, ({ text }, place, character) => {
    fc.pre(!/[\d.\sdhmswr]/i.test(character));
    const at = place % (text.length + 1);
    expect(parseDuration(text.slice(0, at) + character + text.slice(at))).toBeNull();
  });
  fc.assert(property, fuzzing(500));
});

test("any text is no duration, or a whole number of seconds that is not negative", () => {
  const property = fc.property(fc.string({ unit: fc.constantFrom(..."0199..  dhms-e"), maxLength: 12 }), (text) => {
    const seconds = parseDuration(text) ?? 0;
    expect([Number.isSafeInteger(seconds), seconds >= 0]).toEqual([true, true]);
  });
  fc.assert(property, fuzzing(1000));
});

test("a day is read exactly when the calendar has it", () => {
  const property = fc.property(fc.integer({ min: 1900, max: 2400 }), fc.nat(13), fc.nat(32), (year, month, day) => {
    const leap = year % 4 === 0 && (year % 100 !== 0 || year % 400 === 0);
    const last = [0, 31, leap ? 29 : 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31, 0][month];
    const text = [year, month, day].map((number) => String(number).padStart(2, "0")).join("-");
    expect(parseDay(text)).toBe(day >= 1 && day <= last ? Date.UTC(year, month - 1, day) / 1000 : null);
  });
  fc.assert(property, fuzzing(500));
});
