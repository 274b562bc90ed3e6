import type { Command } from "@commander-js/extra-typings";
import type { TelegramChatView } from "@/lib/model/views/telegram";
import { verb, writeVerb } from "../../program";
import type { Session } from "../../session";
import { formatTime, table } from "../../text";

export function telegramVerbs(program: Command, session: Session): void {
  const telegram = verb(program, "telegram", "Pair, list and unpair Telegram chats");

  verb(telegram, "list", "List your paired chats, or as an admin everyone's", { isDefault: true })
    .alias("ls")
    .option("--user <name>", "only this person's")
    .action(async ({ user }) =>
      session.report(await session.call("telegram.list", { person: user }), ({ chats }) => formatChats(chats)),
    );

  writeVerb(telegram, "pair", "Get a one-time code that pairs a chat with you").action(async () => {
    const made = await session.write("telegram.pair", {});
    await session.report(made, () => [
      `Send this to the bot in a private chat, by ${formatTime(made.expires_at)}:`,
      `/pair ${made.code}`,
    ]);
  });

  writeVerb(telegram, "unpair", "Unpair a chat, and stop what answers there")
    .argument("<chat-id>", "as `muster telegram list` shows it")
    .action(async (id) => {
      const chat = await session.write("telegram.unpair", { chat_id: id });
      await session.report(chat, () => `Unpaired chat ${id} of ${chat.person}.`);
    });
}

function formatChats(chats: TelegramChatView[]): string[] {
  const rows = chats.map((chat) => [
    chat.chat_id,
    chat.person,
    formatTime(chat.paired_at),
    chat.conversation,
    chat.label,
  ]);
  return table(["CHAT", "USER", "PAIRED", "CONVERSATION", "TELEGRAM NAME"], rows, "No paired chats.");
}
