import type { Context } from "@/lib/core";
import { openFinder, termsOf } from "./finder";

export interface Matches {
  ids: string[];
  /** More cards match than were asked for. */
  more: boolean;
}

/** Leaves room for other conditions among the 999 values that Prisma binds in one statement. */
const MOST_MATCHES = 900;

/** The cards on a board that hold every word of `text`: open ones before done ones, newest first, none archived. */
export async function matchingCardIds(
  ctx: Context,
  { board, text, limit = MOST_MATCHES }: { board: string; text: string; limit?: number },
): Promise<Matches> {
  const find = await openFinder(ctx, board);
  const wanted = { part: "all", terms: termsOf(text) } as const;
  const open = await find({ ...wanted, stages: ["open"], limit: limit + 1 });
  const seqs = [...open, ...(await find({ ...wanted, stages: ["done"], limit: limit + 1 - open.length }))];
  const cards = await ctx.db.card.findMany({ where: { seq: { in: seqs.slice(0, limit) } }, select: { id: true } });
  return { ids: cards.map(({ id }) => id), more: seqs.length > limit };
}
