import { expect, test } from "vitest";
import { runsInput } from "./run-filter";

test.each([
  [undefined, "2030-03-31", "2030-03-31T00:00Z", "2030-04-01T00:00Z"],
  ["Asia/Seoul", "2030-03-31", "2030-03-30T15:00Z", "2030-03-31T15:00Z"],
  ["Europe/Paris", "2030-03-31", "2030-03-30T23:00Z", "2030-03-31T22:00Z"],
  // Its clocks go forward at midnight.
  ["America/Havana", "2024-03-10", "2024-03-10T05:00Z", "2024-03-11T04:00Z"],
])("a day of runs in %s is that zone's day", (zone, day, start, end) => {
  const [since, until] = [start, end].map((time) => Date.parse(time) / 1000);
  expect(runsInput({ from: day, to: day, zone })).toMatchObject({ since, until });
});
