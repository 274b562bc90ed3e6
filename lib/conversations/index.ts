export { answerCommand, pendingCommands } from "./cli-commands";
export { ConversationClock } from "./clock";
export { conversationErrands } from "./errands";
export { judgeGoal } from "./goal-judging";
export { createConversation, stopConversation, updateConversation } from "./manage";
export { postNotice } from "./notices";
export { listConversations, listMessages, showConversation } from "./read";
export { sendMessage } from "./send";
export { type Chat, loadChat, toChat } from "./store";
