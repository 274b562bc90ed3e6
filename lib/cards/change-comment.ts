import { z } from "zod";
import { followMentions } from "@/lib/cards/attention";
import type { Actor } from "@/lib/model/access";
import { Refusal } from "@/lib/model/errors";
import * as field from "@/lib/model/fields";
import { quoted } from "@/lib/model/seen";
import { commentView } from "@/lib/model/views/history";
import { type Context, forbid, type WriteContext, write } from "@/lib/platform/context";
import type { Comment } from "@/lib/platform/db";
import { payloadOf } from "@/lib/platform/events";
import { rewordNotices } from "@/lib/platform/outbox";
import { toCommentView } from "./comment";
import { annotateCard } from "./move";
import { type CardRow, loadOpenCard } from "./store";

const DELETED_REASON = "The reason was deleted.";

const commentRef = { ...field.cardRef, comment_id: field.rowId };
const version = z.int().min(1).describe("The comment's version that the sender saw");

export const editComment = write({
  summary: "Edit one's own comment",
  route: "PATCH /boards/{board}/cards/{id}/comments/{comment_id}",
  access: ["comment"],
  guard: { field: "version" },
  input: z.strictObject({ ...commentRef, body: field.requiredNote, version }),
  output: commentView,
  async run(ctx, { body, ...ref }) {
    const { card, comment } = await loadOwnComment(ctx, ref);
    if (body === comment.body) return toCommentView(comment);
    // No worker has been given these words yet.
    const changes = { body, editedAt: ctx.now, readAt: null, readByRunId: null };
    return toCommentView(await replaceText(ctx, card, comment, changes));
  },
});

export const deleteComment = write({
  summary: "Delete one's own comment",
  route: "DELETE /boards/{board}/cards/{id}/comments/{comment_id}",
  access: ["comment"],
  guard: { field: "version" },
  input: z.strictObject({ ...commentRef, version: version.optional() }),
  output: commentView,
  async run(ctx, ref) {
    const { card, comment } = await loadOwnComment(ctx, ref);
    return toCommentView(await replaceText(ctx, card, comment, { body: "", deletedAt: ctx.now }));
  },
});

/** People are never renamed or removed, so a name is enough. What a run has said is its record, and stays. */
export function isAuthorOf({ kind, name }: Actor, comment: Comment): boolean {
  return (kind === "person" || kind === "owner") && comment.authorKind === kind && comment.author === name;
}

async function loadOwnComment(
  ctx: Context,
  { comment_id: id, version: seen, ...ref }: { id: string; board?: string; comment_id: number; version?: number },
): Promise<{ card: CardRow; comment: Comment }> {
  const { card } = await loadOpenCard(ctx, ref);
  const comment = await ctx.db.direct.one("Comment", { id, cardId: card.id });
  if (!comment) throw new Refusal("not_found", `There is no comment ${id} on ${card.id}.`);
  if (!isAuthorOf(ctx.actor, comment)) throw forbid(`Only the person who wrote comment ${id} can change it.`);
  if (comment.deletedAt) throw new Refusal("conflict", `Comment ${id} has been deleted.`);
  if (seen !== undefined && seen !== comment.version) {
    const versions = `it is at version ${comment.version}, not ${seen}`;
    const changed = [
      { field: "version", saw: seen, now: comment.version },
      { field: "body", saw: null, now: comment.body },
    ];
    const message = `The comment has changed since you saw it: ${versions}, and reads ${quoted(comment.body)}. Nothing was done.`;
    throw new Refusal("conflict", message, { changed });
  }
  const overrides = await ctx.db.direct.all("Event", { cardId: card.id, kind: "overridden" });
  if (overrides.some((event) => payloadOf("overridden", event).reason === comment.body)) {
    const remedy = "An admin can erase a text from it.";
    throw new Refusal(
      "conflict",
      `The reason for an override is part of a hand-off, and is kept as evidence. ${remedy}`,
    );
  }
  return { card, comment };
}

/** The reason for a move was also copied to the card's hold, to the run that it ended, and to notices. */
async function replaceText(
  ctx: WriteContext,
  card: CardRow,
  comment: Comment,
  changes: Partial<Comment> & { body: string },
): Promise<Comment> {
  const data = { ...changes, version: comment.version + 1 };
  const changed = await ctx.db.comment.update({ where: { id: comment.id }, data });
  const reason = changes.body || DELETED_REASON;
  if (comment.move) {
    const ended = { cardId: card.id, endedAt: comment.createdAt, summary: comment.body };
    await ctx.db.run.updateMany({ where: ended, data: { summary: reason } });
    await rewordNotices(ctx, card, comment.body, reason);
  }
  await followMentions(ctx, card, comment.body, changes.body);
  await annotateCard(ctx, card, {
    event: changes.deletedAt ? "comment_deleted" : "comment_edited",
    payload: { comment: comment.id, previous: { body: comment.body } },
    set: comment.move && card.holdReason === comment.body ? { holdReason: reason } : {},
  });
  return changed;
}
