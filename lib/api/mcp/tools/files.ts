import { Refusal } from "@/lib/model/errors";
import { formatBytes } from "@/lib/model/format";
import { attached } from "../present";
import { type Tool, toolFor } from "../tool";

/** As base64, this still fits in one request. */
const INLINE_BYTES = 10 * 1024 * 1024;

export const FILE_TOOLS: Tool[] = [
  toolFor("kanban_attach", "attachments.add", {
    description: `Attach a file of up to ${formatBytes(INLINE_BYTES)} to a card. For a file in your workspace, name its path in your hand-off's artifacts instead.`,
    omit: ["author"],
    parameters: { content_base64: { type: "string", description: "The file's bytes, in base64" } },
    required: ["content_base64"],
    send: async ({ client }, { content_base64, ...input }) =>
      client.call("attachments.add", input, { upload: [decode(String(content_base64))] }),
    present: attached,
  }),
  toolFor("kanban_attach_url", "attachments.addUrl", { omit: ["author"], present: attached }),
  toolFor("kanban_attachments", "attachments.list", {
    present: (attachments) => ({ attachments: attachments.map(attached) }),
  }),
];

/** Node skips what is not base64, which would store a damaged file without a word. */
function decode(text: string): Buffer {
  const digits = text
    .replace(/^data:[^,]{0,200};base64,/, "")
    .replace(/\s+/g, "")
    .replace(/={1,2}$/, "");
  if (/[^\w+/-]/.test(digits) || digits.length % 4 === 1) {
    throw new Refusal("invalid", "content_base64 is not base64. Encode the file's bytes first.");
  }
  const bytes = Buffer.from(digits, "base64");
  if (bytes.length <= INLINE_BYTES) return bytes;
  throw new Refusal(
    "too_large",
    `content_base64 is over the limit of ${formatBytes(INLINE_BYTES)}. Use \`muster attach\` or kanban_attach_url.`,
  );
}
