import { describeAddress } from "@/lib/model/addresses";
import type { DeliveryView } from "@/lib/model/views/notifications";
import { group, plain, several } from "../../plain";
import { formatTime, tableOf } from "../../text";

const formatDeliveries = tableOf<DeliveryView>("No deliveries.", {
  ID: "id",
  MADE: (delivery) => formatTime(delivery.created_at),
  STATE: "state",
  TO: "to",
  NOTICE: "title",
  ERROR: "error",
});

export const deliveryVerbs = several([
  plain("notify-test <address:to>", "deliveries.test", (_, { to }) => `It reached ${describeAddress(to)}.`),
  plain("notify-dismiss <entry>", "attention.clear", () => "Dismissed."),
  group("deliveries", "See what was sent, what waits and what failed", [
    plain("list|ls", "deliveries.list", formatDeliveries, { isDefault: true }),
    plain("retry <delivery>", "deliveries.retry", ({ to }) => `Trying ${to} again.`),
  ]),
]);
