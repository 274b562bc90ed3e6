import { can, SYSTEM } from "@/lib/model/access";
import { epoch } from "@/lib/model/time";
import { actorBehind } from "@/lib/people/credentials";
import {
  type App,
  type Context,
  inReadTransaction,
  inWriteTransaction,
  type WriteContext,
} from "@/lib/platform/context";
import { BackgroundTasks } from "@/lib/platform/system/background-tasks";
import { alertOfJudge, clearJudgeAlert, countFailure, hearJudge, isGivenUp } from "@/lib/review/judge";
import { recordModelUsage } from "@/lib/runs/breakers";
import { briefOnReply } from "./goal-judging";
import { fireHeartbeat } from "./heartbeat";
import { afterJudging, endLoop, fireLoop } from "./loop";
import { queuedMessages, tell } from "./messages";
import { type Chat, loadChat, openRunOf, toChat } from "./store";
import { summarise } from "./summary";
import { pauseHeartbeat, pauseLoop } from "./timers";

/** Fires heartbeats and loops. What it asks of a model holds up that conversation alone, and no tick. */
export class ConversationClock {
  private readonly asking: BackgroundTasks;
  private readonly scope: Pick<Context, "app" | "actor">;

  constructor(private readonly app: App) {
    this.scope = { app, actor: SYSTEM };
    this.asking = new BackgroundTasks(app.log);
  }

  async tick(): Promise<{ busy: boolean; nextAt: Date | null }> {
    const { due, firing, nextAt } = await inReadTransaction(this.scope, survey);
    for (const chat of due) {
      if (chat.loop?.status === "active" && chat.loop.unjudged !== null)
        this.ask(`judging the loop of ${chat.id}`, (signal) => this.judgeUntil(chat, signal));
      if (chat.summaryDue) this.ask(`the summary of ${chat.id}`, (signal) => summarise(this.app, chat, signal));
    }
    for (const id of firing) await inWriteTransaction(this.scope, async (ctx) => fire(ctx, await loadChat(ctx, id)));
    return { busy: firing.length + this.asking.size > 0, nextAt };
  }

  stop(): Promise<void> {
    return this.asking.stop();
  }

  private ask(name: string, question: (signal: AbortSignal) => Promise<void>): void {
    if (!this.asking.names().has(name)) this.asking.start(name, question);
  }

  private async judgeUntil({ id, loop: asked }: Chat, signal: AbortSignal): Promise<void> {
    const title = `This condition now holds: ${asked?.until}`;
    const evidence = { reply: asked?.unjudged ?? "", checks: [], processes: [] };
    const brief = briefOnReply(this.app, { title, contract: null, ...evidence });
    const hearing = await hearJudge(this.app, () => ({ brief, makers: [] }), signal);
    const { check, usage } = hearing;
    await inWriteTransaction(this.scope, async (ctx) => {
      const chat = await loadChat(ctx, id);
      await recordModelUsage(ctx, { boardSlug: chat.boardSlug, card: null }, "judge", usage);
      if (chat.loop?.status !== "active" || JSON.stringify(chat.loop) !== JSON.stringify(asked)) return;
      const failure = countFailure(hearing, chat.loop.judge_errors ?? 0, []);
      if (!failure) await clearJudgeAlert(ctx);
      else {
        await tell(ctx, chat, `The loop's condition was not judged. ${failure.error}`, { replyTo: null });
        if (isGivenUp("conversation", failure)) await alertOfJudge(ctx, failure.error);
      }
      const loop = { ...chat.loop, judge_errors: failure?.tries };
      // Each further tick would pay for the same failure.
      if (failure?.isLasting)
        return endLoop(ctx, chat, { ...loop, unjudged: null }, "paused", "Its condition cannot be judged.");
      await afterJudging(ctx, chat, loop, check.judge ?? null);
    });
  }
}

async function survey(ctx: Context): Promise<{ due: Chat[]; firing: string[]; nextAt: Date | null }> {
  const rows = await ctx.db.direct.all("Conversation", { dueAt: { lte: ctx.now } });
  const due = rows.sort((a, b) => Number(a.dueAt) - Number(b.dueAt)).map(toChat);
  const firing: string[] = [];
  for (const chat of due) if (await timerToFire(ctx, chat)) firing.push(chat.id);
  return { due, firing, nextAt: await ctx.db.direct.next("Conversation", "dueAt", ctx.now) };
}

/** Picks the timer that has been due longest, but only while the conversation is idle or its goal is parked. */
async function timerToFire(ctx: Context, chat: Chat): Promise<"heartbeat" | "loop" | null> {
  const dueAt = (name: "heartbeat" | "loop"): number =>
    (chat[name]?.status === "active" && chat[name].next_at) || Number.POSITIVE_INFINITY;
  const first = dueAt("heartbeat") <= dueAt("loop") ? "heartbeat" : "loop";
  if (dueAt(first) > epoch(ctx.now) || (await queuedMessages(ctx, chat)).length > 0) return null;
  const run = await openRunOf(ctx, chat);
  return !run || (run.phase === "waiting" && chat.goal?.wait) ? first : null;
}

async function fire(ctx: WriteContext, chat: Chat): Promise<void> {
  const timer = await timerToFire(ctx, chat);
  const owner = await actorBehind(ctx.db, chat.ownerId, chat.boardSlug);
  if (!owner || !can(owner, "create")) {
    const reason = `${chat.ownerName} may no longer work on this board.`;
    await pauseHeartbeat(ctx, chat, reason);
    await pauseLoop(ctx, chat, reason);
  } else if (timer === "heartbeat" && chat.heartbeat) await fireHeartbeat(ctx, chat, chat.heartbeat);
  else if (timer === "loop" && chat.loop) await fireLoop(ctx, chat, chat.loop);
}
