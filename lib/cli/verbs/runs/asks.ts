import type { Output } from "@/lib/api/operations/types";
import { plain, several } from "../../plain";
import { oneLine } from "../../text";

export const askVerbs = several([
  plain("asks [id]", "asks.list", formatAsks),
  plain("allow <id> <request:ask_id>", "asks.answer", (ask) => `Allowed: ${oneLine(ask.title)}`, {
    summary: "Allow an action that an agent has asked permission for",
    only: { allow: true },
  }),
  plain("deny <id> <request:ask_id>", "asks.answer", (ask) => `Denied: ${oneLine(ask.title)}`, {
    summary: "Deny an action that an agent has asked permission for",
    only: { allow: false },
  }),
]);

function formatAsks(asks: Output<"asks.list">): string[] {
  if (asks.length === 0) return ["Its agent has asked for nothing."];
  return asks.flatMap((ask) => [
    `${ask.id}  ${ask.state}  ${oneLine(ask.title)}`,
    ...ask.detail.split("\n").map((line) => `    ${line}`),
    ...(ask.state === "open" ? [`  muster allow ${ask.task_id} ${ask.id}, or deny`] : []),
  ]);
}
