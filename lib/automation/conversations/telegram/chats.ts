import { z } from "zod";
import { stopAnswering } from "@/lib/automation/conversations";
import { resolveAttention } from "@/lib/cards/attention";
import { type Actor, can } from "@/lib/model/access";
import { Refusal } from "@/lib/model/errors";
import * as field from "@/lib/model/fields";
import { epoch } from "@/lib/model/time";
import { type TelegramChatView, telegramChatView } from "@/lib/model/views/telegram";
import { type Context, read, type WriteContext, write } from "@/lib/platform/context";
import type { TelegramChat } from "@/lib/platform/db";
import { appendEvent } from "@/lib/platform/events";
import { alertKey } from "@/lib/platform/outbox";

export const addressOf = (chatId: string): string => `telegram:${chatId}`;

export const listChats = read({
  summary: "List paired Telegram chats: one's own, or for an admin everyone's",
  route: "GET /telegram/chats",
  access: ["account", "install"],
  input: z.strictObject({ person: field.name.optional().describe("Only this person's") }),
  output: z.object({
    available: z.boolean().describe("An admin has set up the bot"),
    chats: z.array(telegramChatView),
  }),
  async run(ctx, { person }) {
    const rows = await ctx.db.telegramChat.findMany({ where: chatsOf(ctx.actor), orderBy: { pairedAt: "asc" } });
    const chats = await Promise.all(rows.map((chat) => toView(ctx, chat)));
    return {
      available: (await ctx.db.target.count({ where: { address: "telegram" } })) > 0,
      chats: chats.filter((chat) => person === undefined || chat.person === person),
    };
  },
});

export const unpairChat = write({
  summary: "Unpair a Telegram chat. Nothing more is sent there, and what was answering there pauses",
  route: "DELETE /telegram/chats/{chat_id}",
  access: ["account", "install"],
  input: z.strictObject({ chat_id: z.string().regex(/^\d{1,19}$/, "must be a chat's number") }),
  output: telegramChatView,
  async run(ctx, { chat_id: id }) {
    const chat = await ctx.db.telegramChat.findFirst({ where: { id, ...chatsOf(ctx.actor) } });
    if (!chat) throw new Refusal("not_found", `There is no paired chat ${id}.`, { field: "chat_id" });
    return unpair(ctx, chat);
  },
});

export async function unpair(ctx: WriteContext, chat: TelegramChat): Promise<TelegramChatView> {
  const to = addressOf(chat.id);
  await ctx.db.telegramChat.update({ where: { id: chat.id }, data: { unpairedAt: ctx.now, conversationId: null } });
  await ctx.db.subscription.deleteMany({ where: { OR: [{ to }, { to: { startsWith: `${to}:` } }] } });
  await stopAnswering(ctx, chat.personId, to, "The Telegram chat where it was set has been unpaired.");
  await ctx.db.delivery.updateMany({
    where: { state: "pending", queue: to },
    data: { state: "failed", error: "The chat was unpaired.", endedAt: ctx.now },
  });
  await resolveAttention(ctx, alertKey(to));
  const view = await toView(ctx, chat);
  await appendEvent(ctx, { kind: "telegram_unpaired", payload: { person: view.person } });
  return view;
}

function chatsOf(actor: Actor): Partial<TelegramChat> {
  return { unpairedAt: null, ...(!can(actor, "install") && { personId: actor.personId ?? 0 }) };
}

async function toView(ctx: Context, chat: TelegramChat): Promise<TelegramChatView> {
  const { name } = await ctx.db.person.findUniqueOrThrow({ where: { id: chat.personId } });
  return {
    chat_id: chat.id,
    address: addressOf(chat.id),
    label: chat.label,
    person: name,
    conversation: chat.conversationId,
    paired_at: epoch(chat.pairedAt),
  };
}
