import type { WriteContext } from "@/lib/platform/context";
import { endErrandRun } from "@/lib/runs/errands";
import { takenMessage, withdrawQueued } from "./messages";
import { type Chat, openRunOf, saveChat } from "./store";
import { pauseLoop } from "./timers";

/**
 * Cuts the turn short, drops the queued messages, and pauses whatever would start another turn. Returns what it did.
 */
export async function stopWork(ctx: WriteContext, chat: Chat): Promise<string> {
  const reason = `Stopped by ${ctx.actor.name}.`;
  const run = await openRunOf(ctx, chat);
  const message = await takenMessage(ctx, chat);
  if (run) await endErrandRun(ctx, run, { outcome: "cancelled", error: reason });
  if (message) await ctx.db.message.update({ where: { id: message.id }, data: { state: "done" } });
  const dropped = await withdrawQueued(ctx, chat, ["person", "goal", "notice", "heartbeat"]);
  const goal = chat.goal?.status === "active" ? chat.goal : null;
  const inTick = chat.loop?.status === "active" && chat.loop.tick_id !== null;
  if (inTick) await pauseLoop(ctx, chat, reason);
  await saveChat(ctx, chat, goal ? { goal: { ...goal, status: "paused", reason, wait: null } } : {});
  if (!run && dropped === 0 && !inTick) return "Nothing is under way.";
  return [reason, goal && "The goal is paused.", inTick && "The loop is paused."].filter(Boolean).join(" ");
}
