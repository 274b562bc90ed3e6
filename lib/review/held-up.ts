import type { Context } from "@/lib/platform/context";
import type { Prisma } from "@/lib/platform/db";

/** These bound the cost of one look at the queue, whatever the size of the graph. */
const MAX = { roots: 400, links: 3000, depth: 30, frontier: 900 };

const TO_WAITING_CHILD = { kind: "gates", child: { status: { notIn: ["done", "archived"] } } };

/** Counts the unfinished descendants of each of these cards that has any. Past the bounds, a count is a lower limit. */
export async function countHeldUp(ctx: Context, cards: Prisma.CardWhereInput): Promise<Map<string, number>> {
  const roots = await ctx.db.link.groupBy({
    by: "parentId",
    where: { ...TO_WAITING_CHILD, parent: cards },
    _count: { childId: true },
    orderBy: { _count: { childId: "desc" } },
    take: MAX.roots,
  });
  const children = await loadChildren(
    ctx,
    roots.map((root) => root.parentId),
  );
  return new Map(
    roots.map(({ parentId, _count }) => {
      const reached = new Set(children.get(parentId));
      for (const id of reached) for (const child of children.get(id) ?? []) reached.add(child);
      return [parentId, Math.max(reached.size, _count.childId)];
    }),
  );
}

async function loadChildren(ctx: Context, roots: string[]): Promise<Map<string, string[]>> {
  const children = new Map<string, string[]>();
  let frontier = roots;
  for (let depth = 0, left = MAX.links; depth < MAX.depth && left > 0 && frontier.length > 0; depth++) {
    for (const id of frontier) children.set(id, []);
    const links = await ctx.db.link.findMany({
      where: { ...TO_WAITING_CHILD, parentId: { in: frontier } },
      select: { parentId: true, childId: true },
      take: left,
    });
    left -= links.length;
    for (const { parentId, childId } of links) children.get(parentId)?.push(childId);
    frontier = [...new Set(links.map((link) => link.childId))].filter((id) => !children.has(id)).slice(0, MAX.frontier);
  }
  return children;
}
