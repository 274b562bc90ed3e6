import { clearAttention } from "@/lib/cards/attention";
import * as notifications from "@/lib/people/notifications";

export const NOTIFICATION_OPERATIONS = {
  "targets.list": notifications.listTargets,
  "targets.add": notifications.addTarget,
  "targets.update": notifications.updateTarget,
  "targets.remove": notifications.removeTarget,
  "subscriptions.list": notifications.listSubscriptions,
  "subscriptions.add": notifications.subscribe,
  "subscriptions.remove": notifications.unsubscribe,
  "deliveries.list": notifications.listDeliveries,
  "deliveries.retry": notifications.retryDelivery,
  "deliveries.test": notifications.testAddress,
  "attention.clear": clearAttention,
} as const;
