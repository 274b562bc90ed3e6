import type { WriteContext } from "@/lib/platform/context";
import { withdrawQueued } from "./messages";
import { type Chat, saveChat } from "./store";

export async function pauseHeartbeat(ctx: WriteContext, chat: Chat, reason: string): Promise<void> {
  if (chat.heartbeat?.status !== "active") return;
  await withdrawQueued(ctx, chat, ["heartbeat"]);
  await saveChat(ctx, chat, { heartbeat: { ...chat.heartbeat, status: "paused", reason, next_at: null } });
}

export async function pauseLoop(ctx: WriteContext, chat: Chat, reason: string): Promise<void> {
  if (chat.loop?.status !== "active") return;
  await withdrawQueued(ctx, chat, ["loop"]);
  const idle = { next_at: null, tick_id: null, unjudged: null };
  await saveChat(ctx, chat, { loop: { ...chat.loop, ...idle, status: "paused", reason } });
}
