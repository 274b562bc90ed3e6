export { addressOf } from "./chats";
export type { Speaker } from "./pairing";
export { poll, type Receive } from "./poller";
export { type Outcome, type Paired, TelegramStore } from "./store";
