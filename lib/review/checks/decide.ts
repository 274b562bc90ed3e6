import {
  addComment,
  type CardRow,
  consequenceOf,
  hasContract,
  moveCard,
  needsJudge,
  noteOnCard,
  openParents,
  tripBreaker,
} from "@/lib/cards";
import type { Gauge } from "@/lib/cards/budgets";
import { DEFAULT_GOAL_TURNS } from "@/lib/model/checks";
import { firstLine } from "@/lib/model/format";
import type { Pending } from "@/lib/model/handoffs";
import { runJson } from "@/lib/model/json-columns";
import { holdsSlot } from "@/lib/model/outcomes";
import { addSeconds } from "@/lib/model/time";
import { type Context, readSetting, type WriteContext } from "@/lib/platform/context";
import { feedbackAfterWait, goalStep, type JudgeFailure, type Step, spendsTurn } from "@/lib/review/judge";
import { applyHandoff, failRun } from "@/lib/runs";
import { budgetTrip, countersInForce, noteEvidence, tripFor } from "@/lib/runs/breakers";
import { isPaused } from "@/lib/runs/lanes";
import {
  askAgain,
  clearAlert,
  evidenceOf,
  failedChecks,
  keepRefusedHandoff,
  type Subject,
  submissionOf,
} from "./pending";

/** The turns that a run gets in which to pass its checks, unless its card has a goal's budget. */
export const MAX_TURNS = 3;

export type Next = "turn" | "wait" | "end";

/** Moves a hand-off on after its gates: to GitHub and the judge if it needs them, or else straight to `decide`. */
export async function advance(ctx: WriteContext, subject: Subject, pending: Pending): Promise<Next> {
  const { run, card, board } = subject;
  const red = failedChecks(pending).length > 0;
  // A goal's judge hears of a red gate too: it may find that the goal must wait, or cannot be met.
  const judge = (!red || card.goalMode) && (await needsJudge(ctx, card, board));
  const contract = !red && hasContract(card) && submissionOf(run).kind !== "progress";
  if (!judge && !contract) return decide(ctx, subject, pending);
  await ctx.db.run.updateMany({
    where: { id: run.id },
    data: { phase: "judging", evidence: runJson.evidence.write(pending), dueAt: ctx.now, judgeErrors: 0, note: null },
  });
  await noteOnCard(ctx, card, { event: "judging", runId: run.id });
  return "wait";
}

/** Decides what follows a checked hand-off, and carries that out. */
export async function decide(
  ctx: WriteContext,
  given: Subject,
  checked: Pending,
  judgeFailure?: JudgeFailure,
): Promise<Next> {
  const { run, board } = given;
  const submission = submissionOf(run);
  const waitsFor = (await openParents(ctx, given.card.id)).map(
    ({ id }) =>
      ({ kind: "workspace", name: "Parents", passed: false, detail: `The card now waits for ${id}.` }) as const,
  );
  const pending = { ...checked, checks: [...checked.checks, ...waitsFor] };
  const counters = countersAfterTurn(given, pending);
  const runLimit = turnLimitOfRun(given);
  const step = goalStep({
    subject: consequenceOf(given.card, board),
    checks: pending.checks,
    judgeFailure,
    handedOff: submission.kind !== "progress",
    waiting: run.outside ? null : { turnsTaken: run.turns, maxTurns: given.card.goalMaxTurns ?? DEFAULT_GOAL_TURNS },
    processes: pending.processes,
    limits: [...(runLimit ? [runLimit] : []), ...countersInForce({ ...given.card, ...counters }, board)],
  });
  const card =
    spendsTurn(step) && !run.outside
      ? ((await ctx.db.card.update({ where: { seq: given.card.seq }, data: counters })) as CardRow)
      : given.card;
  const subject = { run, card, board };

  if (step.kind === "ask_again") {
    await askAgain(ctx, subject, { ...step, judgeErrors: judgeFailure?.tries });
    return "wait";
  }
  if (step.kind === "done") {
    await clearAlert(ctx, run);
    await applyHandoff(ctx, card, board, submission, await evidenceOf(ctx, pending));
    return "end";
  }
  await keepRefusedHandoff(ctx, subject, pending);
  if (step.kind === "wait") return park(ctx, subject, step);
  if (step.kind === "pause") return holdForPerson(ctx, card, step.reason);
  const limit = step.kind === "limit" ? step.limit : undefined;
  if (limit && limit === runLimit) {
    await failRun(ctx, card, board, { outcome: "check_failed", error: step.feedback, details: { turns: run.turns } });
    return "end";
  }
  return sendBack(ctx, subject, step.feedback, limit);
}

/** Reaching this limit fails the run, and trips no breaker. A hand-off from outside a lane gets one turn. */
function turnLimitOfRun({ run, card }: Subject): Gauge | null {
  if (run.outside) return { name: "turns", threshold: 1, reached: 1 };
  return card.goalMode ? null : { name: "turns", threshold: MAX_TURNS, reached: run.turns };
}

function countersAfterTurn(
  { run, card }: Subject,
  pending: Pending,
): Pick<CardRow, "idleRounds" | "evidenceSeen" | "goalTurns"> {
  const { summary, metadata } = submissionOf(run);
  const facts = pending.checks.map(({ name, passed, gate, judge, kind, detail }) => [
    name,
    passed,
    gate?.output ?? judge?.findings.map(({ met }) => met) ?? (kind === "artifact" ? detail : null),
  ]);
  // A worker can reword its summary for ever without progress, so words count only when they are the whole of the work.
  const work = pending.changes?.commit ?? pending.fingerprint;
  const onlyWords = work === null && !pending.checks.some(({ kind }) => kind === "gate");
  const progress = noteEvidence(card, [work, facts, onlyWords ? [summary, metadata] : null]);
  return { ...progress, goalTurns: card.goalTurns + Number(card.goalMode) };
}

/** Starts the next turn with the feedback, unless a budget or the `spent` counter trips the card's breaker. */
async function sendBack(ctx: WriteContext, subject: Subject, feedback: string, spent?: Gauge): Promise<Next> {
  const { run, card } = subject;
  await noteOnCard(ctx, card, {
    event: "handoff_refused",
    payload: { reason: feedback, turn: run.turns },
    runId: run.id,
  });
  const trip = (await budgetTrip(ctx, card)) ?? (spent && tripFor(spent));
  if (trip) {
    await tripBreaker(ctx, card, {
      ...trip,
      reason: `${trip.reason}\n\nThe last turn: ${firstLine(feedback, 300)}`,
      ending: { outcome: "check_failed", error: feedback },
    });
    return "end";
  }
  // A run that has been with the judge gave up its slot, and must get one again.
  const goesOn = holdsSlot(run.phase) && (await mayStartTurn(ctx, subject));
  const place = goesOn
    ? { phase: "working" }
    : { phase: "waiting", dueAt: ctx.now, note: "Its next turn starts when a slot is free" };
  await ctx.db.run.updateMany({ where: { id: run.id }, data: { feedback, ...place } });
  return goesOn ? "turn" : "wait";
}

async function park(ctx: WriteContext, { run, card }: Subject, wait: Extract<Step, { kind: "wait" }>): Promise<Next> {
  const { seconds, process, note } = wait;
  await ctx.db.run.updateMany({
    where: { id: run.id },
    data: {
      phase: "waiting",
      dueAt: addSeconds(ctx.now, seconds),
      waitPid: process?.pid,
      waitBirth: process?.birth,
      note,
      feedback: feedbackAfterWait(note),
    },
  });
  await noteOnCard(ctx, card, { event: "parked", payload: { reason: note }, runId: run.id });
  return "wait";
}

async function holdForPerson(ctx: WriteContext, card: CardRow, reason: string): Promise<Next> {
  await addComment(ctx, card, { body: reason, move: "block" });
  await moveCard(ctx, card, {
    move: "block",
    to: "blocked",
    event: "blocked",
    payload: { reason, kind: "needs_input" },
    ending: { outcome: "blocked", summary: reason },
    set: { holdKind: "needs_input", holdReason: reason, holdClearer: "requester", holdNeedsPerson: true },
  });
  return "end";
}

export async function mayStartTurn(ctx: Context, { run, board }: Omit<Subject, "card">): Promise<boolean> {
  const lane = await ctx.db.lane.findUnique({ where: { name: run.lane ?? "" } });
  return board.pausedAt === null && !(lane && isPaused(lane, ctx.now)) && (await readSetting(ctx, "pause")) === null;
}
