import * as inbound from "@/lib/cards/from-a2a";

export const INBOUND_OPERATIONS = {
  "inbound.send": inbound.receiveMessage,
  "inbound.show": inbound.showInbound,
  "inbound.list": inbound.listInbound,
  "inbound.cancel": inbound.cancelInbound,
} as const;
