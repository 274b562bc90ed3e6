import { type CardRow, loadOpenCard, noteOnCard } from "@/lib/cards";
import { loadOpenBoard } from "@/lib/cards/boards";
import { Refusal } from "@/lib/model/errors";
import { attachmentView } from "@/lib/model/views/history";
import { type Context, checkMoves, type MoveGuard, requirePermission, write } from "@/lib/platform/context";
import type { Attachment } from "@/lib/platform/db";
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
    requireMayRemove(ctx, attachment);
    await ctx.db.attachment.update({ where: { id }, data: { removedAt: ctx.now } });
    await noteOnCard(ctx, card, { event: "attachment_removed", payload: { filename, id } });
    return toAttachmentView(ctx, card.boardSlug, attachment);
  },
});

function requireMayRemove({ actor }: Context, { uploaderKey, artifact, filename }: Attachment): void {
  if (uploaderKey !== actor.key) requirePermission(actor, ["route"], "remove someone else's attachment");
  if (artifact) throw new Refusal("conflict", `${filename} is part of a hand-off, and is kept as evidence.`);
}

/** The ids of the card's attachments that the actor may remove. */
export async function removableAttachments(ctx: Context, card: CardRow): Promise<number[]> {
  const remove: MoveGuard<Attachment> = {
    operation: removeAttachment,
    async guard(_ctx, attachment) {
      await loadOpenBoard(ctx, card.boardSlug);
      requireMayRemove(ctx, attachment);
    },
  };
  const ids: number[] = [];
  for (const attachment of await ctx.db.attachment.findMany({ where: { cardId: card.id, removedAt: null } })) {
    if ((await checkMoves(ctx, { remove }, attachment)).moves.length > 0) ids.push(attachment.id);
  }
  return ids;
}
