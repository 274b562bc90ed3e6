import { loadOpenBoard } from "@/lib/cards/boards";
import { type Actor, seesBoard } from "@/lib/model/access";
import { Refusal } from "@/lib/model/errors";
import type { Queue, Status } from "@/lib/model/statuses";
import type { Context } from "@/lib/platform/context";
import type { Board, Card } from "@/lib/platform/db";

export type CardRow = Card & { status: Status; queue: Queue };

export interface CardRef {
  id: string;
  board?: string;
}

export const BRIEF_COLUMNS = {
  id: true,
  title: true,
  status: true,
  assignee: true,
  completedAt: true,
  hiddenAt: true,
  reference: true,
} as const;

/** A card that the actor may not see is answered exactly as one that does not exist. */
export async function loadCard(ctx: Context, { id, board }: CardRef): Promise<CardRow> {
  const card = await ctx.db.direct.one("Card", { id });
  if (!card || card.hiddenAt || !seesCard(ctx.actor, card)) {
    throw new Refusal("not_found", `There is no card ${id}.`);
  }
  if (board !== undefined && card.boardSlug !== board) {
    throw new Refusal("not_found", `There is no card ${id} on the board "${board}": it is on "${card.boardSlug}".`);
  }
  return card as CardRow;
}

export function seesCard(actor: Actor, card: Pick<Card, "boardSlug" | "tenant">): boolean {
  return seesBoard(actor, card.boardSlug) && (actor.tenant === undefined || actor.tenant === card.tenant);
}

/** A card that is about to be changed, with its board. */
export async function loadOpenCard(ctx: Context, ref: CardRef): Promise<{ card: CardRow; board: Board }> {
  const card = await loadCard(ctx, ref);
  return { card, board: await loadOpenBoard(ctx, card.boardSlug) };
}
