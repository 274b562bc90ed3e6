import { expect, test } from "vitest";
import { noteEvidence } from "./evidence";

function idleAfterEach(...rounds: unknown[]) {
  let card = { idleRounds: 0, evidenceSeen: null as string | null };
  return rounds.map((evidence) => {
    card = noteEvidence(card, evidence);
    return card.idleRounds;
  });
}

test.each([
  ["2 failed in 1.52s", "2  FAILED in 1m 3s\n"],
  ["Checked 2030-01-01T09:00:00.120Z", "Checked 2030-01-02T10:30:00Z"],
  ["See _logs/2030-01-01T09_00_00_120Z-debug-0.log", "See _logs/2030-01-01T09_00_02_481Z-debug-0.log"],
  ["Wrote 2030-01-01T09-00-00.xml", "Wrote 2030-01-02T10-30-00.xml"],
  ["At 9:05 am, after 3 minutes: nothing", "at 11:45 pm, after 20 ms: nothing"],
  [
    { exit: 1, duration_ms: 5 },
    { duration_ms: 9, exit: 1 },
  ],
])("%j and %j are the same evidence", (first, second) => {
  expect(idleAfterEach(first, second)).toEqual([0, 1]);
});

test.each([
  ["2 failed", "1 failed"],
  ["3 steps left", "2 steps left"],
  ["Error at main.ts:12:34", "Error at main.ts:15:10"],
  [{ diff: "a1" }, { diff: "a2" }],
])("%j and %j differ", (first, second) => {
  expect(idleAfterEach(first, second)).toEqual([0, 0]);
});

test("going back and forth is no progress, and anything new starts the count again", () => {
  expect(idleAfterEach("a", "b", "a", "b", "c")).toEqual([0, 0, 1, 2, 0]);
});
