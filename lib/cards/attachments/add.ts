import mime from "mime";
import { z } from "zod";
import { loadOpenCard, noteOnCard } from "@/lib/cards";
import { Refusal } from "@/lib/model/errors";
import * as field from "@/lib/model/fields";
import { type AttachmentView, attachmentView } from "@/lib/model/views/history";
import { inReadTransaction, type TaskContext, type WriteContext, write } from "@/lib/platform/context";
import type { Attachment, Card } from "@/lib/platform/db";
import { discardBlob, keepBlob, type SizeLimit, type StagedBlob, stageBlob } from "./blobs";
import { toAttachmentView } from "./list";

export const NAME_BYTES = 255;

export const attachmentName = z
  .string()
  .max(4096)
  .transform((name) => (name.split(/[/\\]/).at(-1) ?? "").replace(/\p{Cc}/gu, "").trim())
  .refine((name) => !/^\.{0,2}$/.test(name), "must name a file")
  .refine((name) => Buffer.byteLength(name) <= NAME_BYTES, `is over the limit of ${NAME_BYTES} bytes`);

export const attachmentFields = z.strictObject({
  ...field.cardRef,
  filename: attachmentName,
  content_type: z
    .string()
    .regex(/^[\w.+-]{1,100}\/[\w.+-]{1,100}(;[ -~]{0,100})?$/, "must be a media type, such as text/csv")
    .optional(),
  author: field.label.optional().describe("A label kept beside the real author"),
});

export const addAttachment = write({
  summary: "Attach a file to a card",
  route: "POST /boards/{board}/cards/{id}/attachments",
  access: ["comment"],
  upload: true,
  input: attachmentFields,
  output: attachmentView,
  async prepare(ctx, input): Promise<StagedBlob> {
    await inReadTransaction(ctx, (reading) => loadOpenCard(reading, input));
    return receiveUpload(ctx);
  },
  cleanUp: discardBlob,
  fingerprint: (blob) => blob.sha256,
  run: attachBlob,
});

export async function attachBlob(
  ctx: WriteContext,
  { filename, content_type, author, ...ref }: z.output<typeof attachmentFields>,
  blob: StagedBlob,
): Promise<AttachmentView> {
  const { card } = await loadOpenCard(ctx, ref);
  const details = { filename, contentType: content_type, authorLabel: author, runId: ctx.actor.run?.id };
  return toAttachmentView(ctx, card.boardSlug, await storeAttachment(ctx, card, blob, details));
}

export function receiveUpload({ app, upload }: TaskContext, limit?: SizeLimit): Promise<StagedBlob> {
  if (!upload) throw new Refusal("invalid", "Send the file's bytes as the body of the request.");
  return stageBlob(app.home, upload, limit);
}

export async function storeAttachment(
  ctx: WriteContext,
  card: Card,
  blob: StagedBlob,
  details: { filename: string; contentType?: string; authorLabel?: string; runId?: number },
): Promise<Attachment> {
  keepBlob(ctx.app.home, blob);
  const attachment = await ctx.db.attachment.create({
    data: {
      ...details,
      contentType: details.contentType ?? mime.getType(details.filename) ?? "application/octet-stream",
      cardId: card.id,
      size: blob.size,
      sha256: blob.sha256,
      uploadedBy: ctx.actor.name,
      uploaderKey: ctx.actor.key,
      createdAt: ctx.now,
    },
  });
  const payload = { filename: attachment.filename, size: blob.size, by: ctx.actor.name, id: attachment.id };
  await noteOnCard(ctx, card, { event: "attached", payload, runId: details.runId });
  return attachment;
}
