import * as conversations from "@/lib/automation/conversations";

export const CONVERSATION_OPERATIONS = {
  "conversations.list": conversations.listConversations,
  "conversations.create": conversations.createConversation,
  "conversations.show": conversations.showConversation,
  "conversations.update": conversations.updateConversation,
  "conversations.messages": conversations.listMessages,
  "conversations.send": conversations.sendMessage,
  "conversations.stop": conversations.stopConversation,
} as const;
