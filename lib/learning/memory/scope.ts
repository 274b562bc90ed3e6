import { z } from "zod";
import { loadBoard } from "@/lib/cards/boards";
import * as field from "@/lib/model/fields";
import { type Context, forbid } from "@/lib/platform/context";

/** Whose memory is meant: a board's, or that of one tenant on it. */
export interface Scope {
  board: string;
  tenant: string | null;
}

export const scopeFields = z.strictObject({
  board: field.boardSlug,
  tenant: field.label.optional().describe("Whose memory is meant. A worker has its card's, and can name no other"),
});

/** The one tenant that the actor is kept to: null for a run that has none, and undefined for whoever sees all. */
export async function boundTenant({ actor, db }: Context): Promise<string | null | undefined> {
  if (!actor.run) return actor.tenant;
  const { cardId: id } = actor.run;
  return id === null ? null : (await db.card.findUniqueOrThrow({ where: { id }, select: { tenant: true } })).tenant;
}

export async function scopeOf(ctx: Context, { board, tenant }: z.output<typeof scopeFields>): Promise<Scope> {
  await loadBoard(ctx, board);
  const bound = await boundTenant(ctx);
  if (bound === undefined) return { board, tenant: tenant ?? null };
  if (tenant !== undefined && tenant !== bound) {
    throw forbid(`This credential works for ${bound === null ? "no tenant" : `the tenant "${bound}" only`}.`);
  }
  return { board, tenant: bound };
}
