import type { Input } from "@/lib/api/operations/types";

const MESSAGES_PER_PAGE = 50;

export function listPath(archived: boolean): string {
  return archived ? "/conversations?archived=1" : "/conversations";
}

export function messagesInput(conversation: string, before?: number): Input<"conversations.messages"> {
  return { conversation, limit: MESSAGES_PER_PAGE, ...(before && { before }) };
}
