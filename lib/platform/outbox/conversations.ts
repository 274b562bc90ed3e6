import { seesBoard } from "@/lib/model/access";
import { type Address, conversationOf } from "@/lib/model/addresses";
import { Refusal } from "@/lib/model/errors";
import type { Context } from "@/lib/platform/context";
import type { Conversation } from "@/lib/platform/db";

type Found = Pick<Conversation, "id" | "boardSlug" | "ownerKey" | "ownerName" | "archivedAt">;

function find({ db }: Context, { rest }: Address): Promise<Found | null> {
  const select = { id: true, boardSlug: true, ownerKey: true, ownerName: true, archivedAt: true };
  return db.conversation.findUnique({ where: { id: conversationOf(rest).id }, select });
}

const missing = ({ rest }: Address): string => `There is no conversation ${conversationOf(rest).id}.`;

/** `board` is where the notices will come from: null for any, and undefined for a test. */
export async function requireOwnConversation(
  ctx: Context,
  address: Address,
  field: string,
  board?: string | null,
): Promise<void> {
  const found = await find(ctx, address);
  if (!found || !seesBoard(ctx.actor, found.boardSlug)) throw new Refusal("not_found", missing(address), { field });
  if (found.ownerKey !== ctx.actor.key) {
    throw new Refusal("forbidden", `Only ${found.ownerName} may send notices to ${found.id}.`, { field });
  }
  const foreign = board === undefined ? null : await whyNotFrom(ctx, address, board);
  if (foreign) throw new Refusal("invalid", foreign, { field });
}

export async function whyClosed(ctx: Context, address: Address): Promise<string | null> {
  const found = await find(ctx, address);
  if (!found) return missing(address);
  return found.archivedAt ? `The conversation ${found.id} is archived.` : null;
}

export async function whyNotFrom(ctx: Context, address: Address, board: string | null): Promise<string | null> {
  const found = await find(ctx, address);
  if (!found || found.boardSlug === board) return null;
  return `Everyone on the board "${found.boardSlug}" can read ${found.id}, so it takes only that board's notices.`;
}
