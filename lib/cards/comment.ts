import { z } from "zod";
import { noteMentions } from "@/lib/cards/attention";
import * as field from "@/lib/model/fields";
import type { Move } from "@/lib/model/moves";
import { epoch } from "@/lib/model/time";
import { type CommentView, commentView } from "@/lib/model/views/history";
import { type WriteContext, write } from "@/lib/platform/context";
import type { Card, Comment } from "@/lib/platform/db";
import { cardGuard } from "./guard";
import { noteOnCard } from "./move";
import { loadOpenCard } from "./store";

export const commentOnCard = write({
  summary: "Comment on a card",
  route: "POST /boards/{board}/cards/{id}/comment",
  access: ["comment"],
  guard: cardGuard,
  input: z.strictObject({
    ...field.cardRef,
    body: field.requiredNote,
    author: field.label.optional().describe("A label kept beside the real author"),
  }),
  output: commentView,
  async run(ctx, { body, author, ...ref }) {
    const { card } = await loadOpenCard(ctx, ref);
    return toCommentView(await addComment(ctx, card, { body, authorLabel: author }));
  },
});

export async function addComment(
  ctx: WriteContext,
  card: Card,
  content: { body: string; authorLabel?: string; move?: Move },
): Promise<Comment> {
  const { name: author, kind: authorKind, run } = ctx.actor;
  const comment = await ctx.db.comment.create({
    data: { ...content, cardId: card.id, author, authorKind, runId: run?.id, createdAt: ctx.now },
  });
  await noteOnCard(ctx, card, { event: "commented", payload: { author, len: content.body.length } });
  await noteMentions(ctx, card, content.body);
  return comment;
}

export function toCommentView(comment: Comment): CommentView {
  return {
    author: comment.author,
    body: comment.body,
    created_at: epoch(comment.createdAt),
    id: comment.id,
    author_kind: comment.authorKind,
    author_label: comment.authorLabel,
    run_id: comment.runId,
    move: comment.move,
    read_at: comment.readAt && epoch(comment.readAt),
    read_by_run_id: comment.readByRunId,
    version: comment.version,
    edited_at: epoch(comment.editedAt),
    deleted_at: epoch(comment.deletedAt),
  };
}
