import { z } from "zod";

export const telegramChatView = z
  .object({
    chat_id: z.string(),
    address: z.string().describe("Where to send notices for this chat"),
    label: z.string().describe("The Telegram user's name when they paired"),
    person: z.string(),
    conversation: z.string().nullable().describe("Where its messages go"),
    paired_at: z.int(),
  })
  .meta({ id: "TelegramChat" });
export type TelegramChatView = z.output<typeof telegramChatView>;
