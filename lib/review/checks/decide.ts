import {
  addComment,
  type CardRow,
  hasContract,
  moveCard,
  needsJudge,
  noteOnCard,
  openParents,
  tripBreaker,
} from "@/lib/cards";
import { DEFAULT_GOAL_TURNS, type Verdict } from "@/lib/model/checks";
import { firstLine } from "@/lib/model/format";
import type { Pending } from "@/lib/model/handoffs";
import { runJson } from "@/lib/model/json-columns";
import { holdsSlot } from "@/lib/model/outcomes";
import { addSeconds } from "@/lib/model/time";
import { type Context, readSetting, type WriteContext } from "@/lib/platform/context";
import { applyHandoff, failRun } from "@/lib/runs";
import { findTrip, noteEvidence } from "@/lib/runs/breakers";
import { isPaused } from "@/lib/runs/lanes";
import { feedbackOn } from "./feedback";
import { clearAlert, evidenceOf, failedChecks, keepRefusedHandoff, type Subject, submissionOf } from "./pending";
import { mayWaitAgain, waitOf } from "./verdicts";

/** Turns that a run gets in which to pass its checks, unless it has a goal's budget. */
export const MAX_TURNS = 3;

export type Next = "turn" | "wait" | "end";

/** Takes a hand-off on from its gates: to GitHub and the judge if it needs them, or else to its decision. */
export async function advance(ctx: WriteContext, subject: Subject, pending: Pending): Promise<Next> {
  const { run, card, board } = subject;
  const red = failedChecks(pending).length > 0;
  // A goal's judge hears of a red gate too: it may find that the goal must wait, or cannot be met.
  const judge = (!red || card.goalMode) && (await needsJudge(ctx, card, board));
  const contract = !red && hasContract(card) && submissionOf(run).kind !== "progress";
  if (!judge && !contract) return decide(ctx, subject, pending, null);
  await ctx.db.run.updateMany({
    where: { id: run.id },
    data: { phase: "judging", evidence: runJson.evidence.write(pending), dueAt: ctx.now, judgeErrors: 0, note: null },
  });
  await noteOnCard(ctx, card, { event: "judging", runId: run.id });
  return "wait";
}

/** The last word on a hand-off. No verdict outweighs a failed check, and none stands in for the hand-off itself. */
export async function decide(
  ctx: WriteContext,
  given: Subject,
  checked: Pending,
  verdict: Verdict | null,
): Promise<Next> {
  const { run, board } = given;
  const submission = submissionOf(run);
  const waitsFor = (await openParents(ctx, given.card.id)).map(
    ({ id }) =>
      ({ kind: "workspace", name: "Parents", passed: false, detail: `The card now waits for ${id}.` }) as const,
  );
  const pending = { ...checked, checks: [...checked.checks, ...waitsFor] };
  const mayWait = !run.outside && mayWaitAgain(run.turns, given.card.goalMaxTurns ?? DEFAULT_GOAL_TURNS);
  if (verdict?.verdict === "wait" && mayWait) return park(ctx, given, pending, verdict);

  const subject = { ...given, card: await countTurn(ctx, given, pending) };
  const { card } = subject;
  if (submission.kind !== "progress" && failedChecks(pending).length === 0) {
    await clearAlert(ctx, run);
    await applyHandoff(ctx, card, board, submission, await evidenceOf(ctx, pending));
    return "end";
  }
  await keepRefusedHandoff(ctx, subject, pending);
  if (verdict?.verdict === "blocked") return holdAsUnachievable(ctx, card, verdict.reason);
  return sendBack(ctx, subject, feedbackOn(pending));
}

async function countTurn(ctx: WriteContext, { run, card }: Subject, pending: Pending): Promise<CardRow> {
  if (run.outside) return card;
  const { summary, metadata } = submissionOf(run);
  const facts = pending.checks.map(({ name, passed, gate, judge, kind, detail }) => [
    name,
    passed,
    gate?.output ?? judge?.findings.map(({ met }) => met) ?? (kind === "artifact" ? detail : null),
  ]);
  // Words can change for ever while nothing else does, so they count only when they are the whole of the work.
  const work = pending.changes?.commit ?? pending.fingerprint;
  const onlyWords = work === null && !pending.checks.some(({ kind }) => kind === "gate");
  const progress = noteEvidence(card, [work, facts, onlyWords ? [summary, metadata] : null]);
  const data = { ...progress, goalTurns: card.goalTurns + Number(card.goalMode) };
  return (await ctx.db.card.update({ where: { seq: card.seq }, data })) as CardRow;
}

async function sendBack(ctx: WriteContext, subject: Subject, feedback: string): Promise<Next> {
  const { run, card, board } = subject;
  if (run.outside || (!card.goalMode && run.turns >= MAX_TURNS)) {
    await failRun(ctx, card, board, { outcome: "check_failed", error: feedback, details: { turns: run.turns } });
    return "end";
  }
  await noteOnCard(ctx, card, {
    event: "handoff_refused",
    payload: { reason: feedback, turn: run.turns },
    runId: run.id,
  });
  const trip = await findTrip(ctx, card, board);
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

async function park(ctx: WriteContext, subject: Subject, pending: Pending, verdict: Verdict): Promise<Next> {
  const { run, card } = subject;
  const { seconds, process, note } = waitOf(verdict, pending.processes);
  await keepRefusedHandoff(ctx, subject, pending);
  await ctx.db.run.updateMany({
    where: { id: run.id },
    data: {
      phase: "waiting",
      dueAt: addSeconds(ctx.now, seconds),
      waitPid: process?.pid,
      waitBirth: process?.birth,
      note,
      feedback: `You were parked, and that wait is over. ${note}\nSee how it turned out, and go on.`,
    },
  });
  await noteOnCard(ctx, card, { event: "parked", payload: { reason: note }, runId: run.id });
  return "wait";
}

async function holdAsUnachievable(ctx: WriteContext, card: CardRow, why: string): Promise<Next> {
  const reason = `The judge finds that this cannot be finished as it stands: ${why}`;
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
