import { expect, test } from "vitest";
import type { CheckView, Verdict } from "@/lib/model/checks";
import { goalStep, spendsTurn, type Turn } from "./goal-step";

const green: CheckView = { kind: "gate", name: "Gate tests", passed: true, detail: "Exited with code 0" };
const red: CheckView = { ...green, passed: false, detail: "Exited with code 1" };
const unjudged: CheckView = { kind: "judge", name: "The judge", passed: null, detail: "Unjudged: Down" };

function says(verdict: Verdict["verdict"], more: Partial<Verdict> = {}): CheckView {
  const judge = { verdict, reason: "Because", findings: [], wait_seconds: null, wait_pid: null, model: "m", ...more };
  return { kind: "judge", name: "The judge", passed: verdict === "done", detail: "Because", judge };
}

const build = { pid: 7, birth: "b" };
const turns = (reached: number) => ({ name: "turns", threshold: 20, reached }) as const;
const idle = (reached: number) => ({ name: "no_progress", threshold: 3, reached }) as const;
const step = (turn: Partial<Turn>) =>
  goalStep({
    subject: "routine",
    checks: [],
    handedOff: true,
    waiting: { turnsTaken: 1, maxTurns: 20 },
    processes: [build],
    limits: [turns(1), idle(0)],
    ...turn,
  });

const RED = "Gate tests: Exited with code 1";
const BECAUSE = "The judge says: Because";
const waits = says("wait", { wait_seconds: 600 });

const SHARED: [string, Partial<Turn>, object][] = [
  ["green gates with no judge", { checks: [green] }, { kind: "done" }],
  ["a done on green gates", { checks: [green, says("done")] }, { kind: "done" }],
  ["a done on the last turn", { checks: [says("done")], limits: [turns(20)] }, { kind: "done" }],
  ["a done on a red gate", { checks: [red, says("done")] }, { kind: "continue", feedback: RED }],
  ["a continue on green gates", { checks: [green, says("continue")] }, { kind: "continue", feedback: BECAUSE }],
  ["a continue on a red gate", { checks: [red, says("continue")] }, { feedback: `${RED}\n\n${BECAUSE}` }],
  ["a wait for a time", { checks: [red, waits] }, { kind: "wait", seconds: 600, note: "Waits for 10m: Because" }],
  [
    "a wait for a process",
    { checks: [says("wait", { wait_pid: 7 })] },
    { kind: "wait", seconds: 86_400, process: build },
  ],
  ["a wait on the last turn", { checks: [waits], limits: [turns(20)] }, { kind: "wait" }],
  ["the last free wait", { checks: [waits], waiting: { turnsTaken: 6, maxTurns: 2 } }, { kind: "wait" }],
  ["one wait too many", { checks: [waits], waiting: { turnsTaken: 7, maxTurns: 2 } }, { kind: "continue" }],
  ["a wait for a run that cannot park", { checks: [waits], waiting: null }, { kind: "continue" }],
  ["a blocked", { checks: [says("blocked")], limits: [turns(20)] }, { kind: "pause", cause: "unachievable" }],
  ["turns and rounds to spare", { checks: [red], limits: [turns(19), idle(2)] }, { kind: "continue" }],
  ["no progress", { checks: [red], limits: [turns(19), idle(3)] }, { kind: "limit", limit: idle(3), feedback: RED }],
  ["two spent limits", { checks: [red], limits: [turns(20), idle(3)] }, { kind: "limit", limit: turns(20) }],
  [
    "a failed judge on a red gate",
    { checks: [red, unjudged], judgeFailure: { error: "Down", tries: 1, workFailed: true } },
    { kind: "continue", feedback: RED },
  ],
];

test.each(SHARED)("cards and conversations agree on %s", (_, turn, expected) => {
  for (const subject of ["routine", "standard", "critical", "conversation"] as const)
    expect(step({ ...turn, subject }), subject).toMatchObject(expected);
});

test("with no verdict, a card's hand-off goes on to its reviewer, and a conversation's goal pauses", () => {
  expect(step({ subject: "routine", checks: [unjudged] })).toEqual({ kind: "done" });
  expect(step({ subject: "conversation", checks: [unjudged] })).toMatchObject({ kind: "pause", cause: "unchecked" });
});

const usage = { input_tokens: 1, output_tokens: 1, cost_usd: null };

test.each([
  ["routine", { tries: 1, waitSeconds: 45 }, { kind: "ask_again", seconds: 45, alert: false }],
  ["routine", { tries: 1, waitSeconds: 3600 }, { seconds: 3600, alert: true }],
  ["routine", { tries: 1, isLasting: true }, { kind: "done" }],
  ["standard", { tries: 1, isLasting: true }, { seconds: null, alert: true }],
  ["critical", { tries: 2, usage }, { seconds: 10 }],
  ["critical", { tries: 3, usage }, { seconds: null }],
  ["conversation", { tries: 1, isLasting: true }, { kind: "pause" }],
] as const)("%s: what follows a failure of the judge with %j", (subject, facts, expected) => {
  const judgeFailure = { error: "Down", workFailed: false, ...facts };
  expect(step({ subject, checks: [unjudged], judgeFailure })).toMatchObject(expected);
});

test.each([
  [[says("done")], "The judge finds the goal met, but the card stays open"],
  [[green], "No check failed, but the card stays open"],
])("passed checks do not stand in for a hand-off (%#)", (checks, words) => {
  expect(step({ checks, handedOff: false })).toEqual({ kind: "continue", feedback: expect.stringContaining(words) });
});

test.each([
  ["routine", 1, "Down", { kind: "ask_again", seconds: 5, alert: false, note: "The judge will be asked again. Down" }],
  ["routine", 2, "Down", { kind: "ask_again", seconds: 10, alert: false }],
  ["routine", 3, "Down", { kind: "done" }],
  ["standard", 2, "Down", { kind: "ask_again", alert: false }],
  ["standard", 3, "Down", { kind: "ask_again", alert: true }],
  ["standard", 50, "Down", { kind: "ask_again", seconds: 600 }],
  ["critical", 1, "Down", { kind: "ask_again", alert: true, note: "Held until it can be judged. Down" }],
  ["conversation", 4, "Down", { kind: "ask_again", seconds: 40, alert: false }],
  ["conversation", 5, "Down", { kind: "pause", reason: "The judge did not answer, in 5 tries. Down" }],
] as const)("%s: failure %i of the judge, with the error %j", (subject, tries, error, expected) => {
  const next = step({ subject, checks: [green, unjudged], judgeFailure: { error, tries, workFailed: false } });
  expect(next).toMatchObject(expected);
  expect(spendsTurn(next)).toBe(next.kind === "done");
});

test("a wait spends no turn, and every other verdict does", () => {
  const verdicts = [waits, says("done"), says("continue"), says("blocked")];
  expect(verdicts.map((check) => spendsTurn(step({ checks: [check] })))).toEqual([false, true, true, true]);
});
