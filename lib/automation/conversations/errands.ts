import { currentGates, judgeIsSet } from "@/lib/cards";
import { policyOf } from "@/lib/cards/boards";
import { conversationPath, MAX_FAILED_TURNS } from "@/lib/model/conversations";
import { firstLine } from "@/lib/model/format";
import { conversationJson, errandRunJson } from "@/lib/model/json-columns";
import { configOf } from "@/lib/model/lanes";
import { costsAttempt } from "@/lib/model/outcomes";
import { runTimeLimit } from "@/lib/model/policy";
import { isSilent } from "@/lib/model/silence";
import type { Context, WriteContext } from "@/lib/platform/context";
import type { Message, Run } from "@/lib/platform/db";
import { RunLog } from "@/lib/platform/run-logs";
import { gateChecks } from "@/lib/review/checks";
import { feedbackAfterWait } from "@/lib/review/judge";
import { type ErrandSubject, endErrandRun, grantOf, openErrandRun } from "@/lib/runs/errands";
import { loadLane } from "@/lib/runs/lanes";
import { carryOn, continueGoal, decideGoal, pauseGoal } from "./goal";
import { agentName } from "./heartbeat";
import { compactedView, unseenNotices } from "./history";
import { afterTick } from "./loop";
import { addMessage, answerAt, queuedMessages, takeNext, takenMessage, tell } from "./messages";
import { wordsFor } from "./prompts";
import { type Chat, chatOfRun, saveChat } from "./store";
import { needsSummary } from "./summary";
import { pauseHeartbeat, pauseLoop } from "./timers";

/** Each turn of a run answers one message. */
export const conversationErrands: ErrandSubject = {
  async waiting(ctx) {
    if (!(await ctx.db.direct.has("Message", { state: "queued" }))) return [];
    const queued = await ctx.db.message.findMany({
      where: { state: "queued" },
      select: { id: true, conversation: { select: { id: true, boardSlug: true, lane: true } } },
      orderBy: { state: "asc" },
    });
    const runs = await ctx.db.run.findMany({
      where: { releasedAt: null, subject: "conversation" },
      select: { subjectId: true },
    });
    const busy = new Set(runs.map(({ subjectId }) => subjectId));
    return queued
      .sort((a, b) => a.id - b.id)
      .flatMap(({ conversation: { id, boardSlug: board, lane } }) =>
        !busy.has(id) && busy.add(id) ? { id, board, lane } : [],
      );
  },

  async start(ctx, { id }, claim) {
    const chat = await chatOfRun(ctx, { subjectId: id });
    const board = await ctx.db.board.findUniqueOrThrow({ where: { slug: chat.boardSlug } });
    const last = chat.runId === null ? null : await ctx.db.run.findUnique({ where: { id: chat.runId } });
    const run = await openErrandRun(
      ctx,
      {
        subject: "conversation",
        subjectId: id,
        boardSlug: chat.boardSlug,
        lane: chat.lane,
        claimedBy: agentName(chat),
        claimedByKey: `conversation:${id}`,
        maxRuntimeSeconds: runTimeLimit(
          { maxRuntimeSeconds: null },
          configOf(await loadLane(ctx, chat.lane)),
          policyOf(board),
        ),
        grant: grantOf(chat.ownerId, conversationJson.permissions.read(chat)),
      },
      claim,
    );
    await takeNext(ctx, chat, run);
    // A session that fails twice running may itself be the cause, as when it has outgrown the model.
    await saveChat(ctx, chat, {
      runId: run.id,
      sessionId: chat.failures >= 2 ? null : (last?.sessionId ?? chat.sessionId),
    });
    return run;
  },

  async resume(ctx, run) {
    const chat = await chatOfRun(ctx, run);
    const { goal } = chat;
    if (goal?.wait && (await queuedMessages(ctx, chat)).length === 0) {
      chat.goal = { ...goal, wait: null };
      await continueGoal(ctx, chat, feedbackAfterWait(goal.wait.reason));
    }
    const taken = await takeNext(ctx, chat, run);
    if (!taken) await endErrandRun(ctx, run, { outcome: "completed" });
    await saveChat(ctx, chat);
    return taken;
  },

  async brief(ctx, run) {
    const { id, title, workdir, model } = await chatOfRun(ctx, run);
    return {
      id,
      title,
      workdir,
      model,
      provider: null,
      effort: null,
      command: null,
      skills: [],
      link: conversationPath(id),
    };
  },

  async beginTurn(ctx, run) {
    const { chat, message } = await load(ctx, run);
    const words = wordsFor(chat, message);
    const notices = await unseenNotices(ctx, chat);
    const turn = {
      prompt: [...(await compactedView(ctx, chat)), "## The message to answer", words].join("\n\n"),
      followUp: notices.length > 0 ? [...notices, "## The message to answer", words].join("\n\n") : words,
      resumeSession: run.sessionId ?? chat.sessionId,
    };
    const logOffset = new RunLog(ctx.app.home, run).stat().size;
    await ctx.db.message.update({ where: { id: message.id }, data: { logOffset } });
    const { _max: latest } = await ctx.db.message.aggregate({ where: { conversationId: chat.id }, _max: { id: true } });
    await saveChat(ctx, chat, { seenUpTo: latest.id ?? 0 });
    return turn;
  },

  async gates(ctx, run) {
    const { chat, message } = await load(ctx, run);
    await saveChat(ctx, chat);
    return chat.goal && (await isGoalTurn(ctx, chat, message)) ? currentGates(ctx, chat.goal.gates) : [];
  },

  async settle(ctx, run, { reply, gates, processes }) {
    const { chat, message } = await load(ctx, run);
    const quiet = message.kind === "person" ? false : isSilent(reply);
    await ctx.db.message.update({
      where: { id: message.id },
      data: { state: "done", quiet: quiet && message.kind === "heartbeat" },
    });
    await addMessage(ctx, chat, {
      kind: "agent",
      author: chat.lane,
      text: reply,
      quiet,
      runId: run.id,
      answers: message.id,
    });
    if (!quiet) await answerAt(ctx, chat, message.replyTo, reply);
    await saveChat(ctx, chat, { failures: 0, summaryDue: await needsSummary(ctx, chat) });
    await afterTick(ctx, chat, message, reply);
    if (!chat.goal || !(await isGoalTurn(ctx, chat, message))) return carryOn(ctx, chat, run);
    const evidence = { reply, processes, checks: gateChecks(await currentGates(ctx, chat.goal.gates), gates) };
    if (await judgeIsSet(ctx)) {
      const data = {
        phase: "judging",
        evidence: errandRunJson.evidence.write(evidence),
        dueAt: ctx.now,
        judgeErrors: 0,
        note: null,
      };
      await ctx.db.run.updateMany({ where: { id: run.id }, data });
      return "wait";
    }
    return decideGoal(ctx, { run, chat, goal: chat.goal }, evidence);
  },

  async failed(ctx, run, { outcome, error }) {
    const chat = await chatOfRun(ctx, run);
    const message = await takenMessage(ctx, chat);
    if (message && costsAttempt(outcome)) await giveUpOn(ctx, chat, message, error);
    else if (message) {
      await ctx.db.message.update({
        where: { id: message.id },
        data: { state: "queued", runId: null, logOffset: null },
      });
      if (outcome !== "interrupted")
        await tell(ctx, chat, `The message waits for its lane. ${error}`, { replyTo: message.replyTo });
    }
    // Any process that the goal was waiting for has ended with the run.
    if (chat.goal?.status === "active" && !(await queuedMessages(ctx, chat)).some(({ kind }) => kind === "goal")) {
      chat.goal = { ...chat.goal, wait: null };
      await continueGoal(ctx, chat, "Your work was interrupted, and what you had started was stopped. Go on.");
    }
    await saveChat(ctx, chat);
  },
};

async function load(ctx: Context, run: Run): Promise<{ chat: Chat; message: Message }> {
  const chat = await chatOfRun(ctx, run);
  const message = await takenMessage(ctx, chat);
  if (!message) throw new Error(`Run ${run.id} has no message to answer`);
  return { chat, message };
}

/** False if the goal was paused or replaced during the turn. */
async function isGoalTurn(ctx: Context, chat: Chat, message: Message): Promise<boolean> {
  if (message.kind !== "goal" || chat.goal?.status !== "active") return false;
  return !(await queuedMessages(ctx, chat)).some(({ kind }) => kind === "goal");
}

async function giveUpOn(ctx: WriteContext, chat: Chat, message: Message, error: string): Promise<void> {
  await ctx.db.message.update({ where: { id: message.id }, data: { state: "done" } });
  chat.failures += 1;
  if (await isGoalTurn(ctx, chat, message)) await pauseGoal(ctx, chat, `Its turn failed: ${error}`);
  else await tell(ctx, chat, `The turn failed: ${error}`, { replyTo: message.replyTo, answers: message.id });
  await afterTick(ctx, chat, message, null);
  const timer = [chat.heartbeat, chat.loop].find((one) => one?.status === "active");
  if (!timer || chat.failures < MAX_FAILED_TURNS) return;
  const reason = `${chat.failures} turns in a row failed. The last: ${firstLine(error, 300)}`;
  await pauseHeartbeat(ctx, chat, reason);
  await pauseLoop(ctx, chat, reason);
  await tell(ctx, chat, `The conversation's timers are paused. ${reason}`, {
    replyTo: timer.reply_to,
    needsOwner: true,
  });
}
