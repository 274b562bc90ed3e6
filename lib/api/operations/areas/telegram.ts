import * as telegram from "@/lib/automation/conversations/telegram";

export const TELEGRAM_OPERATIONS = {
  "telegram.pair": telegram.issueCode,
  "telegram.list": telegram.listChats,
  "telegram.unpair": telegram.unpairChat,
} as const;
