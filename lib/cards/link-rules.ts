import { Refusal } from "@/lib/model/errors";
import type { Context } from "@/lib/platform/context";
import type { Card } from "@/lib/platform/db";
import { seesCard } from "./store";
import { isCancelled } from "./view";

type Linkable = Pick<Card, "id" | "status" | "reference" | "completedAt">;

/** Links never cross boards, so a card elsewhere is simply not found. */
export async function loadLinkable(ctx: Context, boardSlug: string, ids: string[], field: string): Promise<Linkable[]> {
  if (ids.length === 0) return [];
  const rows = await ctx.db.card.findMany({
    where: { id: { in: [...new Set(ids)] } },
    select: {
      id: true,
      status: true,
      reference: true,
      completedAt: true,
      boardSlug: true,
      hiddenAt: true,
      tenant: true,
    },
  });
  const cards = rows.filter((card) => card.boardSlug === boardSlug && !card.hiddenAt && seesCard(ctx.actor, card));
  const found = new Set(cards.map((card) => card.id));
  const missing = ids.filter((id) => !found.has(id));
  if (missing.length > 0) {
    throw new Refusal("not_found", `There is no card ${missing.slice(0, 5).join(", ")} on the board "${boardSlug}".`, {
      field,
    });
  }
  return cards;
}

/** Refuses a parent that can never succeed by its nature, and returns a warning for one that may not. */
export function checkParent(parent: Linkable): string[] {
  if (parent.reference) {
    throw new Refusal("conflict", `${parent.id} is a reference card, and is never done. Use a related link instead.`, {
      cards: [parent.id],
    });
  }
  if (isCancelled(parent)) return [`${parent.id} was cancelled, so its child waits until the two are unlinked.`];
  if (parent.status !== "blocked") return [];
  return [
    `${parent.id} is blocked, and its child cannot start until it is done. If the child is meant to help unblock ` +
      "it, that is a deadlock: use a related link instead.",
  ];
}

/** The chain of gating links from one card down to another, if there is one. */
export async function findPath(ctx: Context, fromId: string, toId: string): Promise<string[] | null> {
  const reachedFrom = new Map<string, string | null>([[fromId, null]]);
  let frontier = [fromId];
  while (frontier.length > 0 && !reachedFrom.has(toId)) {
    const links = await ctx.db.link.findMany({ where: { parentId: { in: frontier }, kind: "gates" } });
    frontier = [];
    for (const { parentId, childId } of links) {
      if (reachedFrom.has(childId)) continue;
      reachedFrom.set(childId, parentId);
      frontier.push(childId);
    }
  }
  if (!reachedFrom.has(toId)) return null;
  const path: string[] = [];
  for (let id: string | null | undefined = toId; id; id = reachedFrom.get(id)) path.push(id);
  return path.reverse();
}
