import { digestOf } from "@/lib/cards/budgets";
import type { Verdict } from "@/lib/model/checks";
import { LOOP_MAX_TICKS, LOOP_PACE_SECONDS } from "@/lib/model/conversations";
import { plural } from "@/lib/model/format";
import { epoch } from "@/lib/model/time";
import type { LoopState } from "@/lib/model/views/conversations";
import type { WriteContext } from "@/lib/platform/context";
import type { Message } from "@/lib/platform/db";
import { addMessage, queueMessage, tell } from "./messages";
import { type Chat, saveChat } from "./store";

const COMPLETE = /^[\s*_`]*LOOP_COMPLETE[\s*_`.]*$/m;

export async function fireLoop(ctx: WriteContext, chat: Chat, loop: LoopState): Promise<void> {
  const tick = { kind: "loop", text: loop.prompt, replyTo: loop.reply_to } as const;
  const { id } = loop.prompt.startsWith("/")
    ? await addMessage(ctx, chat, { ...tick, state: "pending" })
    : await queueMessage(ctx, chat, tick);
  await saveChat(ctx, chat, { loop: { ...loop, next_at: null, tick_id: id } });
}

/** Counts a tick, sets the pace, and stops the loop if it is over. A tick that failed has no reply. */
export async function afterTick(ctx: WriteContext, chat: Chat, tick: Message, reply: string | null): Promise<void> {
  const before = chat.loop;
  if (before?.tick_id !== tick.id) return;
  const digest = reply === null ? before.digest : digestOf(reply);
  const slower = Math.min(LOOP_PACE_SECONDS.most, before.seconds * 2);
  const pace = digest === before.digest ? slower : LOOP_PACE_SECONDS.least;
  const loop = {
    ...before,
    digest,
    tick_id: null,
    ticks: before.ticks + 1,
    seconds: before.self_paced ? pace : before.seconds,
  };
  if (reply !== null && COMPLETE.test(reply))
    return endLoop(ctx, chat, loop, "done", "The agent says that it is complete.");
  if (loop.until !== null && reply !== null) return saveChat(ctx, chat, { loop: { ...loop, unjudged: reply } });
  await afterJudging(ctx, chat, loop, null);
}

/** With no verdict the loop goes on, since its count of ticks still bounds it. */
export async function afterJudging(
  ctx: WriteContext,
  chat: Chat,
  judged: LoopState,
  verdict: Verdict | null,
): Promise<void> {
  const loop = { ...judged, unjudged: null };
  if (verdict?.verdict === "done") return endLoop(ctx, chat, loop, "done", `Its condition holds: ${verdict.reason}`);
  if (verdict?.verdict === "blocked")
    return endLoop(ctx, chat, loop, "paused", `Its condition cannot be met: ${verdict.reason}`);
  if (loop.times !== null && loop.ticks >= loop.times)
    return endLoop(ctx, chat, loop, "done", "That is as often as was asked.");
  if (loop.ticks >= LOOP_MAX_TICKS) return endLoop(ctx, chat, loop, "done", "That is the limit for one loop.");
  await saveChat(ctx, chat, { loop: { ...loop, next_at: epoch(ctx.now) + loop.seconds } });
}

export async function endLoop(
  ctx: WriteContext,
  chat: Chat,
  loop: LoopState,
  status: "done" | "paused",
  reason: string,
): Promise<void> {
  const text = `The loop ${status === "done" ? "has stopped" : "is paused"} after ${plural(loop.ticks, "tick")}. ${reason}`;
  await tell(ctx, chat, text, {
    replyTo: loop.reply_to,
    needsOwner: status === "paused" || loop.ticks >= LOOP_MAX_TICKS,
  });
  await saveChat(ctx, chat, { loop: { ...loop, status, reason, next_at: null } });
}
