import * as inbound from "@/lib/inbound";

export const INBOUND_OPERATIONS = {
  "inbound.send": inbound.receiveMessage,
  "inbound.show": inbound.showInbound,
  "inbound.list": inbound.listInbound,
  "inbound.cancel": inbound.cancelInbound,
} as const;
