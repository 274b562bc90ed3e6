import { loadOpenCard, noteOnCard } from "@/lib/cards";
import { Refusal } from "@/lib/model/errors";
import { attachmentView } from "@/lib/model/views/history";
import { requirePermission, write } from "@/lib/platform/context";
import { attachmentRef, loadAttachment, toAttachmentView } from "./list";

export const removeAttachment = write({
  summary: "Take an attachment off its card",
  route: "DELETE /boards/{board}/attachments/{attachment_id}",
  access: ["comment"],
  input: attachmentRef,
  output: attachmentView,
  async run(ctx, ref) {
    const attachment = await loadAttachment(ctx, ref);
    const { id, filename } = attachment;
    const { card } = await loadOpenCard(ctx, { id: attachment.cardId });
    if (attachment.uploaderKey !== ctx.actor.key)
      requirePermission(ctx.actor, ["route"], "remove someone else's attachment");
    if (attachment.artifact)
      throw new Refusal("conflict", `${filename} is part of a hand-off, and is kept as evidence.`);
    await ctx.db.attachment.update({ where: { id }, data: { removedAt: ctx.now } });
    await noteOnCard(ctx, card, { event: "attachment_removed", payload: { filename, id } });
    return toAttachmentView(ctx, card.boardSlug, attachment);
  },
});
