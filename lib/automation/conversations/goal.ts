import { policyOf } from "@/lib/cards/boards";
import { type Gauge, noteEvidence } from "@/lib/cards/budgets";
import { type CheckView, withMissingJudge } from "@/lib/model/checks";
import { firstLine, plural } from "@/lib/model/format";
import type { GoalEvidence } from "@/lib/model/handoffs";
import { messageJson } from "@/lib/model/json-columns";
import { holdsSlot } from "@/lib/model/outcomes";
import { addSeconds, epoch } from "@/lib/model/time";
import type { GoalState } from "@/lib/model/views/conversations";
import type { WriteContext } from "@/lib/platform/context";
import type { Run } from "@/lib/platform/db";
import { alertOfJudge, goalStep, isGivenUp, type JudgeFailure, type Step, spendsTurn } from "@/lib/review/judge";
import { endErrandRun } from "@/lib/runs/errands";
import { queuedMessages, queueMessage, tell, withdrawQueued } from "./messages";
import { type Chat, openRunOf, saveChat } from "./store";

export async function continueGoal(ctx: WriteContext, chat: Chat, text: string, checks?: CheckView[]): Promise<void> {
  const data = checks && messageJson.data.write({ checks });
  await queueMessage(ctx, chat, { kind: "goal", text, data, replyTo: chat.goal?.reply_to });
}

/** Decides what follows a goal's turn, carries that out, and says whether the run waits or has ended. */
export async function decideGoal(
  ctx: WriteContext,
  { run, chat, goal: before }: { run: Run; chat: Chat; goal: GoalState },
  evidence: GoalEvidence,
  judgeFailure?: JudgeFailure,
): Promise<"wait" | "end"> {
  const { processes } = evidence;
  const checks = withMissingJudge(evidence.checks, before.contract);
  const counted = withTurnCounted(before, evidence);
  const board = await ctx.db.board.findUniqueOrThrow({ where: { slug: chat.boardSlug } });
  const step = goalStep({
    subject: "conversation",
    checks,
    judgeFailure,
    handedOff: true,
    waiting: { turnsTaken: before.turns + before.waits + 1, maxTurns: before.max_turns },
    processes,
    limits: [
      { name: "turns", threshold: counted.max_turns, reached: counted.turns },
      { name: "no_progress", threshold: policyOf(board).no_progress_limit, reached: counted.idle_rounds },
    ],
  });
  if (judgeFailure && (isGivenUp("conversation", judgeFailure) || (step.kind === "ask_again" && step.alert)))
    await alertOfJudge(ctx, judgeFailure.error);
  if (step.kind === "ask_again") {
    const dueAt = step.seconds === null ? null : addSeconds(ctx.now, step.seconds);
    await askAgain(ctx, chat, run, { dueAt, judgeErrors: judgeFailure?.tries, note: step.note });
    return "wait";
  }
  chat.goal = spendsTurn(step) ? counted : before;
  await takeStep(ctx, chat, chat.goal, step, checks);
  return carryOn(ctx, chat, run);
}

function withTurnCounted(goal: GoalState, { checks, reply }: GoalEvidence): GoalState {
  const facts = checks.map(({ gate, judge }) => gate?.output ?? judge?.findings.map(({ met }) => met));
  const progress = noteEvidence({ idleRounds: goal.idle_rounds, evidenceSeen: goal.evidence_seen }, [facts, reply]);
  return { ...goal, turns: goal.turns + 1, idle_rounds: progress.idleRounds, evidence_seen: progress.evidenceSeen };
}

async function takeStep(
  ctx: WriteContext,
  chat: Chat,
  goal: GoalState,
  step: Exclude<Step, { kind: "ask_again" }>,
  checks: CheckView[],
): Promise<void> {
  const telling = { replyTo: goal.reply_to, checks };
  switch (step.kind) {
    case "wait": {
      const { seconds, process, note: reason } = step;
      const wait = {
        until: epoch(ctx.now) + seconds,
        pid: process?.pid ?? null,
        birth: process?.birth ?? null,
        reason,
      };
      await tell(ctx, chat, reason, telling);
      return saveChat(ctx, chat, { goal: { ...goal, wait, waits: goal.waits + 1 } });
    }
    case "done": {
      const verdict = checks.find(({ judge }) => judge)?.judge;
      const reason = verdict?.reason || "Its gates passed. No judge is set, so nothing else was checked.";
      await tell(ctx, chat, `The goal is met, after ${plural(goal.turns, "turn")}. ${reason}`, telling);
      return saveChat(ctx, chat, { goal: { ...goal, status: "done", reason } });
    }
    case "pause":
      return pauseGoal(ctx, chat, step.reason, step.cause === "unachievable" ? checks : undefined);
    case "limit":
      return pauseGoal(
        ctx,
        chat,
        `${describeSpent(step.limit)} The last turn: ${firstLine(step.feedback, 300)}`,
        checks,
      );
    case "continue":
      await continueGoal(ctx, chat, `The goal is not met yet. Go on.\n\n${step.feedback}`, checks);
      return saveChat(ctx, chat);
  }
}

function describeSpent({ name, threshold, reached }: Gauge): string {
  return name === "turns"
    ? `Its budget of ${plural(threshold, "turn")} is spent.`
    : `${plural(reached, "turn")} brought nothing new.`;
}

/** Leaves the run with the judge, who is asked again at its `dueAt`. */
export async function askAgain(ctx: WriteContext, chat: Chat, { id }: Run, data: Partial<Run>): Promise<void> {
  await ctx.db.run.updateMany({ where: { id }, data });
  await saveChat(ctx, chat);
}

export async function pauseGoal(ctx: WriteContext, chat: Chat, reason: string, checks?: CheckView[]): Promise<void> {
  if (chat.goal?.status !== "active") return;
  const telling = { replyTo: chat.goal.reply_to, checks, needsOwner: true };
  await tell(ctx, chat, `The goal is paused. ${reason}\nGo on with /goal resume.`, telling);
  await withdrawQueued(ctx, chat, ["goal"]);
  await saveChat(ctx, chat, { goal: { ...chat.goal, status: "paused", reason, wait: null } });
}

/** Ends the work on a goal that a person pauses, clears or replaces. A turn that is under way may finish, and is not judged. */
export async function dropGoalWork(ctx: WriteContext, chat: Chat): Promise<void> {
  await withdrawQueued(ctx, chat, ["goal"]);
  const run = await openRunOf(ctx, chat);
  if (run && !holdsSlot(run.phase)) await endErrandRun(ctx, run, { outcome: "completed" });
}

/** A run lasts as long as its goal, so that what the agent started lives on. Any other run ends with its turn. */
export async function carryOn(ctx: WriteContext, chat: Chat, run: Run): Promise<"wait" | "end"> {
  if (chat.goal?.status !== "active") {
    await endErrandRun(ctx, run, { outcome: "completed" });
    return "end";
  }
  const wait = (await queuedMessages(ctx, chat)).length > 0 ? null : chat.goal.wait;
  await ctx.db.run.updateMany({
    where: { id: run.id },
    data: {
      phase: "waiting",
      evidence: null,
      dueAt: wait ? new Date(wait.until * 1000) : ctx.now,
      waitPid: wait?.pid ?? null,
      waitBirth: wait?.birth ?? null,
      note: wait?.reason ?? "Its next turn starts when a slot is free",
    },
  });
  return "wait";
}
