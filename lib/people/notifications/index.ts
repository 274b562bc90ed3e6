export { listDeliveries, retryDelivery, testAddress } from "./deliveries";
export { OutboxSender } from "./outbox-sender";
export { SENDERS } from "./senders";
export { telegramApi } from "./senders/telegram";
export { listSubscriptions, subscribe, unsubscribe } from "./subscriptions";
export { addTarget, listTargets, removeTarget, updateTarget } from "./targets";
