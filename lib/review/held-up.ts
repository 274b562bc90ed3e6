import type { Context } from "@/lib/platform/context";
import type { Prisma } from "@/lib/platform/db";

/** These bound the cost of one look at the queue, whatever the size of the graph. */
const MAX = { roots: 400, links: 3000, depth: 30, frontier: 900 };

const TO_WAITING_CHILD = { kind: "gates", child: { status: { notIn: ["done", "archived"] } } };

interface HeldUp {
  /** For each card that has any. */
  counts: Map<string, number>;
  /** Whether a bound was met, so that the card may hold up more than its count. */
  isCut(id: string): boolean;
}

/** Counts the unfinished descendants of these cards. */
export async function countHeldUp(ctx: Context, cards: Prisma.CardWhereInput): Promise<HeldUp> {
  const roots = await ctx.db.link.groupBy({
    by: "parentId",
    where: { ...TO_WAITING_CHILD, parent: cards },
    _count: { childId: true },
    orderBy: { _count: { childId: "desc" } },
    take: MAX.roots,
  });
  const { children, unfinished } = await loadChildren(
    ctx,
    roots.map((root) => root.parentId),
  );
  const cut = new Set<string>();
  const counts = new Map(
    roots.map(({ parentId, _count }) => {
      const reached = new Set(children.get(parentId));
      for (const id of reached) for (const child of children.get(id) ?? []) reached.add(child);
      if ([parentId, ...reached].some((id) => unfinished.has(id) || !children.has(id))) cut.add(parentId);
      return [parentId, Math.max(reached.size, _count.childId)];
    }),
  );
  return { counts, isCut: (id) => (counts.has(id) ? cut.has(id) : roots.length === MAX.roots) };
}

/** The `unfinished` cards may have more children than were loaded. */
async function loadChildren(
  ctx: Context,
  roots: string[],
): Promise<{ children: Map<string, string[]>; unfinished: Set<string> }> {
  const children = new Map<string, string[]>();
  let frontier = roots;
  for (let depth = 0, left = MAX.links; depth < MAX.depth && frontier.length > 0; depth++) {
    for (const id of frontier) children.set(id, []);
    const links = await ctx.db.link.findMany({
      where: { ...TO_WAITING_CHILD, parentId: { in: frontier } },
      select: { parentId: true, childId: true },
      take: left,
    });
    left -= links.length;
    for (const { parentId, childId } of links) children.get(parentId)?.push(childId);
    if (left === 0) return { children, unfinished: new Set(frontier) };
    frontier = [...new Set(links.map((link) => link.childId))].filter((id) => !children.has(id)).slice(0, MAX.frontier);
  }
  return { children, unfinished: new Set() };
}
