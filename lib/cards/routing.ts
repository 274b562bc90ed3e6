import type { Context, WriteContext } from "@/lib/platform/context";
import { annotateCard } from "./move";
import type { CardRow } from "./store";

/** Says once, not on every tick, that a ready card's assignee resolves to nothing. */
export async function markUnroutable(ctx: WriteContext, card: CardRow): Promise<void> {
  await annotateCard(ctx, card, {
    event: "skipped_nonspawnable",
    payload: { assignee: card.assignee, reason: `No lane is named "${card.assignee}"` },
    set: { unroutable: true },
  });
}

/** A lane or a person of this name now exists, so the cards that waited for one can go. */
export async function markRoutable(ctx: WriteContext, assignee: string): Promise<void> {
  const cards = await ctx.db.card.findMany({
    where: { status: "ready", assignee, unroutable: true },
    omit: { body: true },
  });
  for (const card of cards) {
    await annotateCard(ctx, card as CardRow, {
      event: "assignee_found",
      payload: { assignee },
      set: { unroutable: false },
    });
  }
}

/** Puts a ready card in the inbox of the person whom it is assigned to. */
export async function markAwaited(ctx: WriteContext, card: CardRow): Promise<void> {
  const { id: awaitedId, name } = await ctx.db.person.findUniqueOrThrow({ where: { name: card.assignee ?? "" } });
  await annotateCard(ctx, card, { event: "assignee_told", payload: { assignee: name }, set: { awaitedId } });
}

export async function resolves(ctx: Context, name: string): Promise<boolean> {
  return (
    (await ctx.db.lane.count({ where: { name } })) +
      (await ctx.db.person.count({ where: { name, disabledAt: null } })) >
    0
  );
}
