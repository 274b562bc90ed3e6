import { buffer } from "node:stream/consumers";
import { z } from "zod";
import { Refusal } from "@/lib/model/errors";
import { formatBytes } from "@/lib/model/format";
import { ENCODINGS, type Encoding, MOST_PREVIEW_BYTES } from "@/lib/model/previews";
import { read } from "@/lib/platform/context";
import { openBlob } from "./blobs";
import { attachmentRef, loadAttachment } from "./list";

const encodingName = z.enum(Object.keys(ENCODINGS) as Encoding[]);

export const readAttachmentText = read({
  summary: "Read a small attachment as text, whatever its encoding and line ends",
  route: "GET /boards/{board}/attachments/{attachment_id}/text",
  access: ["read"],
  input: attachmentRef.extend({
    encoding: encodingName.optional().describe("In place of the one that is detected. A byte order mark overrules it"),
  }),
  output: z.object({
    text: z.string().describe("Its lines end in LF"),
    encoding: z.string().describe("The one that was used"),
  }),
  async run(ctx, { encoding, ...ref }) {
    const { filename, size, sha256 } = await loadAttachment(ctx, ref);
    if (size > MOST_PREVIEW_BYTES) {
      throw new Refusal(
        "too_large",
        `${filename} is over ${formatBytes(MOST_PREVIEW_BYTES)}, too large to show. Download it.`,
      );
    }
    // Its tables take a megabyte, which only a preview should pay for.
    const { previewText } = await import("./preview-text");
    return previewText(await buffer(await openBlob(ctx.app.home, sha256, filename)), encoding);
  },
});
