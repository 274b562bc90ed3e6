import type { MessageKind } from "@/lib/model/conversations";
import { messageJson } from "@/lib/model/json-columns";
import type { Phase } from "@/lib/model/outcomes";
import { epoch } from "@/lib/model/time";
import type { ConversationView, MessageView } from "@/lib/model/views/conversations";
import { type Context, readSetting } from "@/lib/platform/context";
import type { Message } from "@/lib/platform/db";
import { isPaused, whyNoHostConfines } from "@/lib/runs/lanes";
import { queuedMessages, takenMessage } from "./messages";
import { type Chat, openRunOf } from "./store";

export const UNTITLED = "New conversation";

export async function toConversationView(ctx: Context, chat: Chat): Promise<ConversationView> {
  const run = await openRunOf(ctx, chat);
  const queued = !run && (await queuedMessages(ctx, chat)).length > 0;
  return {
    id: chat.id,
    board: chat.boardSlug,
    lane: chat.lane,
    title: chat.title,
    owner: chat.ownerName,
    mine: ctx.actor.kind !== "run" && ctx.actor.key === chat.ownerKey,
    workdir: chat.workdir,
    model: chat.model,
    archived: chat.archivedAt !== null,
    state: (run?.phase as Phase | undefined) ?? (queued ? "queued" : "idle"),
    note: queued ? await whyQueued(ctx, chat) : (run?.note ?? null),
    run_id: run?.id ?? null,
    log_offset: run && ((await takenMessage(ctx, chat))?.logOffset ?? null),
    goal: chat.goal,
    heartbeat: chat.heartbeat,
    loop: chat.loop,
    created_at: epoch(chat.createdAt),
    updated_at: epoch(chat.updatedAt),
  };
}

async function whyQueued(ctx: Context, { lane: name, boardSlug: slug }: Chat): Promise<string> {
  if (await readSetting(ctx, "pause")) return "Everything is paused";
  const lane = await ctx.db.lane.findUnique({ where: { name } });
  if (!lane) return `The lane ${name} has been removed`;
  if (isPaused(lane, ctx.now)) return `The lane ${name} is paused${lane.pauseReason ? `: ${lane.pauseReason}` : ""}`;
  const board = await ctx.db.board.findUniqueOrThrow({ where: { slug } });
  if (board.pausedAt) return `The board ${slug} is paused`;
  return (await whyNoHostConfines(ctx, lane)) ?? `Waits for a slot of ${name}`;
}

export function toMessageView(message: Message): MessageView {
  return {
    id: message.id,
    kind: message.kind as MessageKind,
    author: message.author,
    text: message.text,
    waiting: message.state === "queued" || message.state === "pending",
    quiet: message.quiet,
    answers: message.answers,
    checks: messageJson.data.read(message)?.checks ?? [],
    run_id: message.runId,
    created_at: epoch(message.createdAt),
  };
}
