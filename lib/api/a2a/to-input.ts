import type { Part, SendMessageRequest } from "@a2a-js/sdk";
import type { Input } from "@/lib/api/operations";
import { ROUTING } from "./session";

type Sent = Input<"inbound.send">;

/** The query wins over metadata: whoever set the address up chose it. Other metadata is the sender's own. */
export function toInput({ message, metadata, tenant }: SendMessageRequest, query: URLSearchParams): Sent {
  const said = { ...metadata, ...message?.metadata };
  const [board, assignee, priority] = ROUTING.map((key) => query.get(key) ?? said[key] ?? undefined);
  const parts = message?.parts ?? [];
  return {
    message_id: message?.messageId ?? "",
    id: message?.taskId || undefined,
    context_id: message?.contextId || undefined,
    text: parts.flatMap(textOf).join("\n\n"),
    files: parts.flatMap(fileOf),
    board,
    assignee,
    priority: /^-?\d+$/.test(String(priority)) ? Number(priority) : priority,
    title: said.title ?? undefined,
    tenant: tenant || undefined,
    related: message?.referenceTaskIds,
  };
}

/** Text or data that has a file name is a file. */
function textOf({ content, filename }: Part): string[] {
  if (filename) return [];
  if (content?.$case === "text") return [content.value];
  // No line of JSON can start with a backtick, so none can close the fence.
  return content?.$case === "data" ? [`\`\`\`json\n${asJson(content.value)}\n\`\`\``] : [];
}

function fileOf({ content, filename, mediaType }: Part): NonNullable<Sent["files"]> {
  const named = { filename: filename || undefined, content_type: mediaType || undefined };
  if (content?.$case === "url") return [{ ...named, url: content.value }];
  if (content?.$case === "raw") return [{ ...named, bytes: content.value.toString("base64") }];
  if (!content || !filename) return [];
  const text = content.$case === "text" ? content.value : asJson(content.value);
  return [{ ...named, bytes: Buffer.from(text).toString("base64") }];
}

function asJson(value: unknown): string {
  return JSON.stringify(value, null, 2);
}
