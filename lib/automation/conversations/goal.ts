import { policyOf } from "@/lib/cards/boards";
import { noteEvidence } from "@/lib/cards/budgets";
import type { CheckView, Verdict } from "@/lib/model/checks";
import { firstLine, plural } from "@/lib/model/format";
import type { GoalEvidence } from "@/lib/model/handoffs";
import { messageJson } from "@/lib/model/json-columns";
import { holdsSlot } from "@/lib/model/outcomes";
import { epoch } from "@/lib/model/time";
import type { GoalState } from "@/lib/model/views/conversations";
import type { WriteContext } from "@/lib/platform/context";
import type { Run } from "@/lib/platform/db";
import { feedbackOnFailed, mayWaitAgain, waitOf } from "@/lib/review/checks";
import { endErrandRun } from "@/lib/runs/errands";
import { queuedMessages, queueMessage, tell, withdrawQueued } from "./messages";
import { type Chat, openRunOf, saveChat } from "./store";

export async function continueGoal(ctx: WriteContext, chat: Chat, text: string, checks?: CheckView[]): Promise<void> {
  const data = checks && messageJson.data.write({ checks });
  await queueMessage(ctx, chat, { kind: "goal", text, data, replyTo: chat.goal?.reply_to });
}

/** The last word on a goal's turn. As on a card, no verdict outweighs a failed gate. */
export async function decideGoal(
  ctx: WriteContext,
  chat: Chat,
  before: GoalState,
  { checks, reply, processes }: GoalEvidence,
  verdict: Verdict | null,
): Promise<void> {
  if (verdict?.verdict === "wait" && mayWaitAgain(before.turns + before.waits + 1, before.max_turns)) {
    const { seconds, process, note } = waitOf(verdict, processes);
    const wait = {
      until: epoch(ctx.now) + seconds,
      pid: process?.pid ?? null,
      birth: process?.birth ?? null,
      reason: note,
    };
    await tell(ctx, chat, note, { replyTo: before.reply_to, checks });
    return saveChat(ctx, chat, { goal: { ...before, wait, waits: before.waits + 1 } });
  }
  const facts = checks.map(({ gate, judge }) => gate?.output ?? judge?.findings.map(({ met }) => met));
  const progress = noteEvidence({ idleRounds: before.idle_rounds, evidenceSeen: before.evidence_seen }, [facts, reply]);
  const goal = {
    ...before,
    turns: before.turns + 1,
    idle_rounds: progress.idleRounds,
    evidence_seen: progress.evidenceSeen,
  };
  chat.goal = goal;
  if (checks.length === 0) return pauseGoal(ctx, chat, "Nothing checks it: it has no gate, and no judge is set.");
  const feedback = feedbackOnFailed(checks);
  if (feedback === null) {
    const reason = verdict?.reason || "Its gates passed. No judge is set, so nothing else was checked.";
    await tell(ctx, chat, `The goal is met, after ${plural(goal.turns, "turn")}. ${reason}`, {
      replyTo: goal.reply_to,
      checks,
    });
    return saveChat(ctx, chat, { goal: { ...goal, status: "done", reason } });
  }
  const { no_progress_limit: idleLimit } = policyOf(
    await ctx.db.board.findUniqueOrThrow({ where: { slug: chat.boardSlug } }),
  );
  const last = `The last turn: ${firstLine(feedback, 300)}`;
  const stop =
    (verdict?.verdict === "blocked" && `The judge finds that it cannot be met as it stands: ${verdict.reason}`) ||
    (goal.turns >= goal.max_turns && `Its budget of ${plural(goal.max_turns, "turn")} is spent. ${last}`) ||
    (idleLimit && goal.idle_rounds >= idleLimit && `${plural(goal.idle_rounds, "turn")} brought nothing new. ${last}`);
  if (stop) return pauseGoal(ctx, chat, stop, checks);
  await continueGoal(ctx, chat, `The goal is not met yet. Go on.\n\n${feedback}`, checks);
  await saveChat(ctx, chat);
}

export async function pauseGoal(ctx: WriteContext, chat: Chat, reason: string, checks?: CheckView[]): Promise<void> {
  if (chat.goal?.status !== "active") return;
  const telling = { replyTo: chat.goal.reply_to, checks, needsOwner: true };
  await tell(ctx, chat, `The goal is paused. ${reason}\nGo on with /goal resume.`, telling);
  await withdrawQueued(ctx, chat, ["goal"]);
  await saveChat(ctx, chat, { goal: { ...chat.goal, status: "paused", reason, wait: null } });
}

/** For a goal that a person pauses, clears or replaces. A turn that is under way may finish, and is not judged. */
export async function dropGoalWork(ctx: WriteContext, chat: Chat): Promise<void> {
  await withdrawQueued(ctx, chat, ["goal"]);
  const run = await openRunOf(ctx, chat);
  if (run && !holdsSlot(run.phase)) await endErrandRun(ctx, run, { outcome: "completed" });
}

/** A run lasts as long as its goal, so that what the agent started lives on. Any other ends with its turn. */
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
