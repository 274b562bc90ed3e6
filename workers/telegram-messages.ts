import type { Message } from "grammy/types";
import { type App, clientFor, toRefusal } from "@/lib/api/operations";
import {
  addressOf,
  type Outcome,
  type Receive,
  type Speaker,
  TelegramStore,
} from "@/lib/automation/conversations/telegram";
import { SLASH_COMMANDS } from "@/lib/model/conversations";
import { CHAT_COMMANDS, CHOOSE_FIRST, type Chat, welcome } from "./telegram-commands";

/** Telegram's own menu adds the bot's name to a command. */
const COMMAND = /^\/([a-z]+)(?:@\w+)?([.,:;!?]*(?:\s[\s\S]*)?)$/i;

/** Turns each message into operations, called as the person whose chat it is. */
export function receiverFor(app: App): Receive {
  const store = new TelegramStore(app);

  async function respond(chat: Chat, { text, reply_to_message: quoted }: Message): Promise<Outcome> {
    if (text === undefined) return { say: "Muster reads only text here. Type your message." };
    const { name, rest } = commandIn(text);
    const own = CHAT_COMMANDS.get(name);
    if (own) return own(chat, rest.trim().split(/\s+/).filter(Boolean));

    // An answer may well start with a slash, as a path does.
    const isCommand = SLASH_COMMANDS.some(({ usage }) => usage.split(" ")[0] === `/${name}`);
    const notice = quoted?.from?.is_bot && !isCommand && (await store.notice(chat.chatId, String(quoted.message_id)));
    if (notice) {
      const { card: id, question } = notice;
      if (question === null) return { say: `That notice asks no question, so nothing was done to ${id}.` };
      const card = await chat.client.call("cards.unblock", { id, question, reason: text }, chat.once);
      return { say: `Answered. ${id} is now in ${card.status}.` };
    }

    const { conversation } = chat;
    if (conversation === null) return { say: CHOOSE_FIRST };
    const message = { conversation, text: name ? `/${name}${rest}` : text, reply_to: addressOf(chat.chatId) };
    await chat.client.call("conversations.send", message, chat.once);
    return {};
  }

  return async (update, message, api) => {
    const speaker = speakerOf(message);
    if (!speaker) return store.pass(update);
    // The outbox serves only paired chats, and nothing depends on these words arriving.
    const tellStranger = (text: string): Promise<unknown> => api.sendMessage(speaker.chatId, text).catch(() => {});
    const paired = await store.paired(speaker);
    const { name, rest } = commandIn(message.text ?? "");
    if ((name === "pair" || name === "start") && (rest.trim() || !paired)) {
      const refusal = await store.pair(update, speaker, rest.trim(), welcome);
      if (refusal) await tellStranger(refusal);
      return;
    }
    if (!paired) return store.pass(update);

    const once = { idempotencyKey: `telegram:${update.bot}:${update.id}` };
    const outcome = await respond({ ...paired, client: clientFor(app, paired.actor), once }, message).catch(
      (error: unknown) => ({ say: toRefusal(app, error).message }),
    );
    await store.answer(update, paired, outcome);
    if (name === "unpair" && !(await store.paired(speaker))) await tellStranger("This chat is no longer paired.");
  };
}

function commandIn(text: string): { name: string; rest: string } {
  const [, name = "", rest = ""] = COMMAND.exec(text) ?? [];
  return { name: name.toLowerCase(), rest };
}

/** Only a human in a private chat can be anyone. */
function speakerOf({ chat, from }: Message): Speaker | null {
  if (chat.type !== "private" || !from || from.is_bot) return null;
  const label = from.username ? `@${from.username}` : [from.first_name, from.last_name].filter(Boolean).join(" ");
  return { chatId: String(chat.id), userId: String(from.id), label };
}
