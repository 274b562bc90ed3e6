import { getEventListeners } from "node:events";
import { expect, test } from "vitest";
import { FakeClock } from "@/lib/testing/clock";
import { withDeadline, within } from "./deadline";

const untilAborted = (signal: AbortSignal) =>
  new Promise((_, reject) => signal.addEventListener("abort", () => reject(new Error("the work's own error"))));

test("work that runs out of time fails with the caller's error", async () => {
  const clock = new FakeClock();
  const work = withDeadline(clock, { seconds: 5, late: () => new Error("too late") }, untilAborted);
  clock.advance(5);
  await expect(work).rejects.toThrow("too late");
});

test("work that the caller stops is not reported as late, and leaves no listener", async () => {
  const stop = new AbortController();
  const work = withDeadline(new FakeClock(), { seconds: 5, signal: stop.signal }, untilAborted);
  stop.abort();
  await expect(work).rejects.toThrow("the work's own error");
  expect(getEventListeners(stop.signal, "abort")).toEqual([]);
});

test("within gives the value, or undefined once the time is up", async () => {
  const clock = new FakeClock();
  expect(await within(clock, 5, Promise.resolve(1))).toBe(1);
  const waiting = within(clock, 5, new Promise(() => {}));
  clock.advance(5);
  expect(await waiting).toBeUndefined();
});
