import type { WriteContext } from "@/lib/platform/context";
import { dropGoalWork, pauseGoal } from "./goal";
import { saveChat, toChat } from "./store";
import { pauseHeartbeat, pauseLoop } from "./timers";

/** Pauses what a person set going from an address, and keeps the answers that are under way from going there. */
export async function stopAnswering(ctx: WriteContext, ownerId: number, to: string, reason: string): Promise<void> {
  const where = { state: { in: ["queued", "pending", "taken"] }, replyTo: to };
  await ctx.db.message.updateMany({ where, data: { replyTo: null } });
  const rows = await ctx.db.conversation.findMany({
    where: { ownerId, OR: [{ goal: { not: null } }, { heartbeat: { not: null } }, { loop: { not: null } }] },
  });
  for (const chat of rows.map(toChat)) {
    if (![chat.goal, chat.heartbeat, chat.loop].some((state) => state?.reply_to === to)) continue;
    if (chat.heartbeat?.reply_to === to) {
      chat.heartbeat.reply_to = null;
      await pauseHeartbeat(ctx, chat, reason);
    }
    if (chat.loop?.reply_to === to) {
      chat.loop.reply_to = null;
      await pauseLoop(ctx, chat, reason);
    }
    if (chat.goal?.reply_to === to) {
      chat.goal.reply_to = null;
      if (chat.goal.status === "active") await dropGoalWork(ctx, chat);
      await pauseGoal(ctx, chat, reason);
    }
    await saveChat(ctx, chat);
  }
}
