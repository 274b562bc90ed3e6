import type { TelegramChatView } from "@/lib/model/views/telegram";
import { group, plain } from "../../plain";
import { formatTime, tableOf } from "../../text";

const formatChats = tableOf<TelegramChatView>("No paired chats.", {
  CHAT: "chat_id",
  USER: "person",
  PAIRED: (chat) => formatTime(chat.paired_at),
  CONVERSATION: "conversation",
  "TELEGRAM NAME": "label",
});

export const telegramVerbs = group("telegram", "Pair, list and unpair Telegram chats", [
  plain("list|ls", "telegram.list", ({ chats }) => formatChats(chats), {
    isDefault: true,
    fields: { person: "--user <name>" },
  }),
  plain("pair", "telegram.pair", ({ code, expires_at }) => [
    `Send this to the bot in a private chat, by ${formatTime(expires_at)}:`,
    `/pair ${code}`,
  ]),
  plain("unpair <chat_id>", "telegram.unpair", ({ chat_id, person }) => `Unpaired chat ${chat_id} of ${person}.`),
]);
