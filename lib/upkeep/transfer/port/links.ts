import { type CardRow, linkCards } from "@/lib/cards";
import type { LinkKind } from "@/lib/model/statuses";
import type { Context, WriteContext } from "@/lib/platform/context";
import { isFinished, type Parents } from "./columns";
import { counterpartOn } from "./origins";

/** The id of each card's copy, by the original's. */
export type Copies = ReadonlyMap<string, string>;

export async function unfinishedParents(ctx: Context, id: string, board: string, copies: Copies): Promise<Parents> {
  const links = await ctx.db.link.findMany({
    where: { childId: id, kind: "gates" },
    select: { parent: { select: { id: true, status: true, completedAt: true } } },
  });
  const parents: Parents = { along: [], behind: [] };
  for (const { parent } of links) {
    const there = copies.has(parent.id) ? parent : await counterpartOn(ctx, board, parent.id);
    if (there?.completedAt === null) parents.along.push(there);
    else if (!there && parent.completedAt === null) parents.behind.push(parent.id);
  }
  return parents;
}

/** Links the copies to each other, and to the cards that an earlier port brought. Returns warnings. */
export async function copyLinks(ctx: WriteContext, board: string, copies: Copies): Promise<string[]> {
  const earlierChildren: { child: CardRow; parent: string; kind: LinkKind }[] = [];
  for (const [sourceId, copyId] of copies) {
    for (const { parentId: above, kind } of await ctx.db.link.findMany({ where: { childId: sourceId } })) {
      const parentId = copies.get(above) ?? (await counterpartOn(ctx, board, above))?.id;
      if (parentId) await ctx.db.link.createMany({ data: { parentId, childId: copyId, kind } });
    }
    for (const { childId, kind } of await ctx.db.link.findMany({ where: { parentId: sourceId } })) {
      const child = copies.has(childId) ? null : await counterpartOn(ctx, board, childId);
      if (child && !child.hiddenAt) earlierChildren.push({ child, parent: copyId, kind: kind as LinkKind });
    }
  }
  const warnings: string[] = [];
  // These have had a life of their own since, so the usual rules decide, the one against cycles among them.
  for (const { child, parent, kind } of earlierChildren) {
    if (kind === "gates" && (isFinished(child) || child.status === "running" || child.status === "review")) {
      warnings.push(`${child.id} is already ${child.status}, so it was not made to wait for ${parent}.`);
    } else await linkCards.run(ctx, { id: child.id, parent, kind }, undefined);
  }
  return warnings;
}
