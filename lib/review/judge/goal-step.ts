import { type Gauge, isSpent } from "@/lib/cards/budgets";
import { backoffSeconds, MAX_BACKOFF_SECONDS } from "@/lib/model/backoff";
import { type CheckView, isUnjudged, type Verdict } from "@/lib/model/checks";
import { GOAL_JUDGE_TRIES } from "@/lib/model/conversations";
import { formatInterval } from "@/lib/model/format";
import type { Consequence } from "@/lib/model/statuses";
import { feedbackOn } from "./feedback";
import type { Hearing } from "./hearing";

/** How often a card's judge is asked before its failure has any effect. */
export const CARD_JUDGE_TRIES = 3;
const RETRY_SECONDS = 5;
const MAX_PROCESS_WAIT_SECONDS = 24 * 3600;
/** A wait spends no turn, but a goal that does nothing else must still come to an end. */
const FREE_WAITS_PER_TURN = 3;

interface OutagePolicy {
  tries: number;
  /** What happens once the judge has failed `tries` times. A hand-off that goes on unjudged is for a person to review. */
  after: "go_unjudged" | "hold" | "pause";
}

const WHEN_THE_JUDGE_FAILS: Record<Turn["subject"], OutagePolicy> = {
  routine: { tries: CARD_JUDGE_TRIES, after: "go_unjudged" },
  standard: { tries: CARD_JUDGE_TRIES, after: "hold" },
  critical: { tries: 1, after: "hold" },
  conversation: { tries: GOAL_JUDGE_TRIES, after: "pause" },
};

export interface JudgeFailure extends NonNullable<Hearing["failure"]> {
  /** The failures on this turn, counting this one. */
  tries: number;
  /** A gate, or another check of the work itself, has failed. */
  workFailed: boolean;
}

/** `earlier` is the count of failures on this turn. A question that was never sent counts only as the first. */
export function countFailure({ failure }: Hearing, earlier: number, checks: CheckView[]): JudgeFailure | undefined {
  const workFailed = checks.some(({ passed }) => passed === false);
  return failure && { ...failure, tries: failure.isUnasked ? Math.max(earlier, 1) : earlier + 1, workFailed };
}

/** Whether the judge has failed often enough, or for such a cause, that someone must act. */
export function isGivenUp(subject: Turn["subject"], { tries, isLasting = false }: JudgeFailure): boolean {
  return isLasting || tries >= WHEN_THE_JUDGE_FAILS[subject].tries;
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
  /** With no time given, the judge is not asked again until an admin changes it. */
  | { kind: "ask_again"; seconds: number | null; note: string; alert: boolean }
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
  if (handedOff && !checks.some(({ passed }) => passed === false)) {
    // A card that is unjudged goes on to a reviewer. A conversation has none, so its goal stops for its owner.
    const unchecked = subject === "conversation" && checks.find(isUnjudged);
    return unchecked ? { kind: "pause", cause: "unchecked", reason: unchecked.detail } : { kind: "done" };
  }
  if (verdict?.verdict === "blocked") {
    const reason = `The judge finds that this cannot be finished as it stands: ${verdict.reason}`;
    return { kind: "pause", cause: "unachievable", reason };
  }
  const feedback = feedbackOn(checks);
  const limit = limits.find(isSpent);
  return limit ? { kind: "limit", limit, feedback } : { kind: "continue", feedback };
}

/** A failure of the judge is no verdict. Null means that the turn is decided without one. */
function afterJudgeFailure(subject: Turn["subject"], failure: JudgeFailure): Step | null {
  const { error, tries, workFailed, isLasting, usage, waitSeconds = 0 } = failure;
  // The work is known to be unfinished, whatever the judge would have said.
  if (workFailed) return null;
  const { after } = WHEN_THE_JUDGE_FAILS[subject];
  const givenUp = isGivenUp(subject, failure);
  if (givenUp && after === "go_unjudged") return null;
  if (givenUp && after === "pause") {
    const reason = isLasting ? `It was not judged. ${error}` : `The judge did not answer, in ${tries} tries. ${error}`;
    return { kind: "pause", cause: "judge_down", reason };
  }
  // An outage costs nothing to wait out, whereas each useless answer is paid for.
  if (isLasting || (after === "hold" && usage && tries >= CARD_JUDGE_TRIES)) {
    const note = `Held until an admin changes the judge, or overrides it. ${error}`;
    return { kind: "ask_again", seconds: null, note, alert: true };
  }
  const seconds = failure.isUnasked ? waitSeconds : Math.max(waitSeconds, backoffSeconds(RETRY_SECONDS, tries));
  const note = `${subject === "critical" ? "Held until it can be judged" : "The judge will be asked again"}. ${error}`;
  return { kind: "ask_again", seconds, note, alert: givenUp || seconds > MAX_BACKOFF_SECONDS };
}

function waitFor(verdict: Verdict, processes: Process[]): Step {
  const process = processes.find(({ pid }) => pid === verdict.wait_pid);
  const seconds = process ? MAX_PROCESS_WAIT_SECONDS : (verdict.wait_seconds ?? 0);
  const note = `Waits for ${process ? `process ${process.pid}` : formatInterval(seconds)}: ${verdict.reason}`;
  return { kind: "wait", seconds, process, note };
}

/** A turn counts toward the limits unless the judge parked it, or never got to decide on it. */
export function spendsTurn(step: Step): boolean {
  return step.kind === "pause" ? step.cause !== "judge_down" : step.kind !== "wait" && step.kind !== "ask_again";
}
