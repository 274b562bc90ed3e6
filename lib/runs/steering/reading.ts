import { noteOnCard } from "@/lib/cards";
import type { Context, WriteContext } from "@/lib/platform/context";
import type { Comment, Prisma } from "@/lib/platform/db";

/** How many of a card's newest comments a worker's context holds. */
export const CONTEXT_COMMENTS = 30;

/**
 * Comments by others that no worker has been given. A comment older than one that was given no longer counts as unread.
 */
export async function unreadComments(ctx: Context, cardId: string, runId: number, take: number): Promise<Comment[]> {
  const lastRead = await ctx.db.comment.findFirst({
    where: { cardId, readAt: { not: null } },
    orderBy: { id: "desc" },
    select: { id: true },
  });
  return ctx.db.comment.findMany({
    where: { cardId, deletedAt: null, id: { gt: lastRead?.id ?? 0 }, ...byOthers(runId) },
    orderBy: { id: "asc" },
    take,
  });
}

/** The comments in a turn's context need not reach the worker a second time. */
export async function markContextRead(ctx: WriteContext, cardId: string, runId: number): Promise<void> {
  const shown = await ctx.db.comment.findMany({
    where: { cardId, deletedAt: null },
    orderBy: { id: "desc" },
    take: CONTEXT_COMMENTS,
    select: { id: true },
  });
  await markRead(ctx, cardId, runId, shown);
}

export async function markRead(
  ctx: WriteContext,
  cardId: string,
  runId: number,
  comments: Pick<Comment, "id">[],
): Promise<void> {
  if (comments.length === 0) return;
  const { count } = await ctx.db.comment.updateMany({
    where: { id: { in: comments.map(({ id }) => id) }, readAt: null, ...byOthers(runId) },
    data: { readAt: ctx.now, readByRunId: runId },
  });
  if (count === 0) return;
  const card = await ctx.db.card.findUniqueOrThrow({ where: { id: cardId }, select: { id: true, boardSlug: true } });
  await noteOnCard(ctx, card, { event: "comments_read", payload: { count }, runId });
}

function byOthers(runId: number): Prisma.CommentWhereInput {
  return { OR: [{ runId: null }, { runId: { not: runId } }] };
}
