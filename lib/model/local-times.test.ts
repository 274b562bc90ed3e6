import { expect, test } from "vitest";
import { formatUtc, withLocalTimes } from "./local-times";

test("a page shows a message's times in its reader's zone", () => {
  const now = new Date("2027-03-27T15:00:00Z");
  const inBerlin = (message) => withLocalTimes(message, now, "Europe/Berlin", "en-GB");
  expect(inBerlin(`It was due at ${formatUtc(now)}.`)).toBe("It was due at 27 Mar 2027, 16:00.");
  expect(inBerlin(formatUtc(new Date("2027-03-27T23:30:05.900Z")))).toBe("28 Mar 2027, 00:30:05");
  // Berlin's clocks go forward in between.
  expect(inBerlin("Until 00:00 UTC, or 03:00 UTC")).toBe("Until 01:00, or 05:00");
  expect(inBerlin('99:99 UTC, "Meet at 09:00 UTC"')).toBe('99:99 UTC, "Meet at 09:00 UTC"');
});
