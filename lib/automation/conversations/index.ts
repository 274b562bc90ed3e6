export { answerCommand, pendingCommands } from "./cli-commands";
export { ConversationClock } from "./clock";
export { conversationErrands } from "./errands";
export { judgeGoal } from "./goal-judging";
export { repeatersOf } from "./holds";
export { conversationSender } from "./sender";
export { stopAnswering } from "./stop-answering";
export { type Chat, loadChat, loopColumns, toChat } from "./store";
