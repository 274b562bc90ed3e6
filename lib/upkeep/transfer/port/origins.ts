import { type CardRow, seesCard } from "@/lib/cards";
import { epoch } from "@/lib/model/time";
import type { PortView } from "@/lib/model/views/transfer";
import type { Context } from "@/lib/platform/context";

/** Where a card was copied from, and where to. A card that the actor cannot see goes unnamed. */
export async function portsOf(
  ctx: Context,
  id: string,
): Promise<{ ported_from: PortView | null; ported_to: PortView[] }> {
  const ports = await ctx.db.port.findMany({
    where: { OR: [{ copyId: id }, { sourceId: id }] },
    orderBy: { createdAt: "asc" },
  });
  const found: { ported_from: PortView | null; ported_to: PortView[] } = { ported_from: null, ported_to: [] };
  for (const port of ports) {
    const isCopy = port.copyId === id;
    const other = await ctx.db.card.findUnique({
      where: { id: isCopy ? port.sourceId : port.copyId, hiddenAt: null },
      select: { id: true, boardSlug: true, tenant: true },
    });
    const card = other && seesCard(ctx.actor, other) ? { board: other.boardSlug, id: other.id } : null;
    const view = { card, by: port.portedBy, at: epoch(port.createdAt) };
    if (isCopy) found.ported_from = view;
    else found.ported_to.push(view);
  }
  return found;
}

/** The card that stands for this one on a board: its copy there, or the original that it came from. */
export async function counterpartOn(ctx: Context, boardSlug: string, id: string): Promise<CardRow | null> {
  const copied = await ctx.db.port.findUnique({ where: { sourceId_boardSlug: { sourceId: id, boardSlug } } });
  const otherId = copied?.copyId ?? (await ctx.db.port.findUnique({ where: { copyId: id } }))?.sourceId;
  if (otherId === undefined) return null;
  return (await ctx.db.card.findUnique({ where: { id: otherId, boardSlug } })) as CardRow | null;
}
