import { type Gauge, isSpent } from "@/lib/cards/budgets";
import { backoffSeconds } from "@/lib/model/backoff";
import type { CheckView, Verdict } from "@/lib/model/checks";
import { GOAL_JUDGE_TRIES } from "@/lib/model/conversations";
import { formatAge } from "@/lib/model/format";
import type { Consequence } from "@/lib/model/statuses";
import { ECHOED_VERDICT } from "./answer";
import { feedbackOn } from "./feedback";

/** How often a card's judge is asked before its failure has any effect. */
export const CARD_JUDGE_TRIES = 3;
const RETRY_SECONDS = 5;
const MAX_PROCESS_WAIT_SECONDS = 24 * 3600;
/** A wait spends no turn, but a goal that does nothing else must still come to an end. */
const FREE_WAITS_PER_TURN = 3;

interface OutagePolicy {
  tries: number;
  /** What happens once the judge has failed `tries` times. An alert goes to the admins, and the asking goes on. */
  after: "go_unjudged" | "alert" | "pause";
}

const WHEN_THE_JUDGE_FAILS: Record<Turn["subject"], OutagePolicy> = {
  routine: { tries: CARD_JUDGE_TRIES, after: "go_unjudged" },
  standard: { tries: CARD_JUDGE_TRIES, after: "alert" },
  critical: { tries: 1, after: "alert" },
  conversation: { tries: GOAL_JUDGE_TRIES, after: "pause" },
};

export interface JudgeFailure {
  error: string;
  /** The failures on this turn, counting this one. */
  tries: number;
  /** A gate, or another check of the work itself, has failed. */
  workFailed: boolean;
}

interface Process {
  pid: number;
  birth: string;
}

/** A turn that has ended, on a card or in a conversation. */
export interface Turn {
  /** A card's consequence, or "conversation". */
  subject: Consequence | "conversation";
  /** Every check that was made. The judge's check carries the verdict. */
  checks: CheckView[];
  judgeFailure?: JudgeFailure;
  /** The worker says that the work is finished. In a conversation every reply counts as that. */
  handedOff: boolean;
  /** The turns so far, waits included, and the turn budget. Null if the run cannot be parked. */
  waiting: { turnsTaken: number; maxTurns: number } | null;
  /** The processes that the worker has left running. */
  processes: Process[];
  /** The limits on further turns, with this turn counted. The first that is spent stops the work. */
  limits: Gauge[];
}

export type Step =
  | { kind: "ask_again"; seconds: number; note: string; alert: boolean }
  | { kind: "wait"; seconds: number; process?: Process; note: string }
  | { kind: "done" }
  | { kind: "pause"; cause: "judge_down" | "unchecked" | "unachievable"; reason: string }
  | { kind: "limit"; limit: Gauge; feedback: string }
  | { kind: "continue"; feedback: string };

/** Decides what follows a turn. No verdict outweighs a failed check, and none stands in for the hand-off itself. */
export function goalStep({ subject, checks, judgeFailure, handedOff, waiting, processes, limits }: Turn): Step {
  const outage = judgeFailure && afterJudgeFailure(subject, judgeFailure);
  if (outage) return outage;

  const verdict = checks.find(({ judge }) => judge)?.judge;
  const mayWait = waiting !== null && waiting.turnsTaken <= waiting.maxTurns * FREE_WAITS_PER_TURN;
  if (verdict?.verdict === "wait" && mayWait) return waitFor(verdict, processes);
  // A conversation has no hand-off to go by, so with no check its first reply would end the goal.
  if (subject === "conversation" && checks.length === 0)
    return { kind: "pause", cause: "unchecked", reason: "Nothing checks it: it has no gate, and no judge is set." };
  if (handedOff && !checks.some(({ passed }) => passed === false)) return { kind: "done" };
  if (verdict?.verdict === "blocked") {
    const reason = `The judge finds that this cannot be finished as it stands: ${verdict.reason}`;
    return { kind: "pause", cause: "unachievable", reason };
  }
  const feedback = feedbackOn(checks);
  const limit = limits.find(isSpent);
  return limit ? { kind: "limit", limit, feedback } : { kind: "continue", feedback };
}

/** A failure of the judge is no verdict. Null means that the turn is decided without one. */
function afterJudgeFailure(subject: Turn["subject"], { error, tries, workFailed }: JudgeFailure): Step | null {
  // The work is known to be unfinished, whatever the judge would have said.
  if (workFailed) return null;
  const policy = WHEN_THE_JUDGE_FAILS[subject];
  const triesAreSpent = tries >= policy.tries;
  // A worker must not be able to switch its judge off by planting a verdict for the judge to repeat.
  if (triesAreSpent && policy.after === "go_unjudged" && !error.includes(ECHOED_VERDICT)) return null;
  if (triesAreSpent && policy.after === "pause")
    return { kind: "pause", cause: "judge_down", reason: `The judge did not answer, in ${tries} tries. ${error}` };
  const note = `${subject === "critical" ? "Held until it can be judged" : "The judge will be asked again"}. ${error}`;
  return { kind: "ask_again", seconds: backoffSeconds(RETRY_SECONDS, tries), note, alert: triesAreSpent };
}

function waitFor(verdict: Verdict, processes: Process[]): Step {
  const process = processes.find(({ pid }) => pid === verdict.wait_pid);
  const seconds = process ? MAX_PROCESS_WAIT_SECONDS : (verdict.wait_seconds ?? 0);
  const note = `Waits for ${process ? `process ${process.pid}` : formatAge(seconds)}: ${verdict.reason}`;
  return { kind: "wait", seconds, process, note };
}

/** A turn counts toward the limits unless the judge parked it, or never got to decide on it. */
export function spendsTurn(step: Step): boolean {
  return step.kind === "pause" ? step.cause !== "judge_down" : step.kind !== "wait" && step.kind !== "ask_again";
}
