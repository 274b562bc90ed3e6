export { OutboxSender } from "./outbox-sender";
export { SENDERS } from "./senders";
export { telegramApi } from "./senders/telegram";
