import { z } from "zod";
import { loadCard } from "@/lib/cards";
import { can } from "@/lib/model/access";
import { Refusal } from "@/lib/model/errors";
import * as field from "@/lib/model/fields";
import { epoch } from "@/lib/model/time";
import { type AttachmentView, attachmentView } from "@/lib/model/views/history";
import { boardScope, type Context, read } from "@/lib/platform/context";
import type { Attachment, Card } from "@/lib/platform/db";
import { blobPath, openBlob } from "./blobs";

export const attachmentRef = z.strictObject({ board: field.boardSlug.optional(), attachment_id: field.rowId });

export const listAttachments = read({
  summary: "List a card's attachments",
  route: "GET /boards/{board}/cards/{id}/attachments",
  access: ["read"],
  input: z.strictObject(field.cardRef),
  output: z.array(attachmentView),
  run: async (ctx, ref) => loadAttachments(ctx, await loadCard(ctx, ref)),
});

export const downloadAttachment = read({
  summary: "Download an attachment",
  route: "GET /boards/{board}/attachments/{attachment_id}",
  access: ["read"],
  input: attachmentRef,
  output: attachmentView,
  async run(ctx, ref) {
    const attachment = await loadAttachment(ctx, ref);
    return toAttachmentView(ctx, attachment.card.boardSlug, attachment);
  },
  async download(app, { filename, content_type: contentType, size, sha256 }) {
    return { filename, contentType, size, content: await openBlob(app.home, sha256, filename) };
  },
});

export async function loadAttachment(
  ctx: Context,
  { board, attachment_id: id }: z.output<typeof attachmentRef>,
): Promise<Attachment & { card: Pick<Card, "boardSlug"> }> {
  const attachment = await ctx.db.attachment.findFirst({
    where: { id, removedAt: null, card: { ...boardScope(ctx.actor, board), tenant: ctx.actor.tenant, hiddenAt: null } },
    include: { card: { select: { boardSlug: true } } },
  });
  if (!attachment) throw new Refusal("not_found", `There is no attachment ${id}.`);
  return attachment;
}

export async function loadAttachments(ctx: Context, card: Card): Promise<AttachmentView[]> {
  const rows = await ctx.db.attachment.findMany({
    where: { cardId: card.id, removedAt: null },
    orderBy: { id: "asc" },
  });
  return rows.map((row) => toAttachmentView(ctx, card.boardSlug, row));
}

/** A hand-off goes on naming a file that has since been removed or erased. */
export async function withoutRemoved<File extends { attachment_id: number }>(
  ctx: Context,
  files: File[],
): Promise<File[]> {
  if (files.length === 0) return files;
  const ids = files.map(({ attachment_id }) => attachment_id);
  const removed = await ctx.db.attachment.findMany({
    where: { id: { in: ids }, removedAt: { not: null } },
    select: { id: true },
  });
  return files.filter(({ attachment_id }) => !removed.some(({ id }) => id === attachment_id));
}

export function toAttachmentView(ctx: Context, board: string, attachment: Attachment): AttachmentView {
  return {
    id: attachment.id,
    filename: attachment.filename,
    content_type: attachment.contentType,
    size: attachment.size,
    uploaded_by: attachment.uploadedBy,
    stored_path: can(ctx.actor, "install") ? blobPath(ctx.app.home, attachment.sha256) : null,
    created_at: epoch(attachment.createdAt),
    task_id: attachment.cardId,
    sha256: attachment.sha256,
    author_label: attachment.authorLabel,
    artifact: attachment.artifact,
    run_id: attachment.runId,
    url: `/api/v1/boards/${board}/attachments/${attachment.id}`,
  };
}
