import { policyOf } from "@/lib/cards/boards";
import { can } from "@/lib/model/access";
import { Refusal } from "@/lib/model/errors";
import { plural } from "@/lib/model/format";
import { type Context, forbid } from "@/lib/platform/context";
import type { Board, Card } from "@/lib/platform/db";

type Lineage = Partial<Pick<Card, "originId" | "rootId" | "depth">>;

/** Places a worker's new card under its own, within the board's caps: agents that make work for agents can run away. */
export async function lineageOf(ctx: Context, board: Board, origin: Card | null): Promise<Lineage> {
  if (!origin) return {};
  const { max_depth: maxDepth, max_descendants: maxCount } = policyOf(board);
  const rootId = origin.rootId ?? origin.id;
  const instead = "Do the work within this card, or block it and ask a person.";
  if (origin.depth >= maxDepth) {
    throw new Refusal(
      "too_large",
      `Cards made by workers are limited to ${plural(maxDepth, "generation")} on this board. ${instead}`,
    );
  }
  if ((await ctx.db.card.count({ where: { rootId } })) >= maxCount) {
    throw new Refusal(
      "too_large",
      `Workers have reached the limit of ${plural(maxCount, "card")} descending from ${rootId}. ${instead}`,
    );
  }
  return { originId: origin.id, rootId, depth: origin.depth + 1 };
}

/** A token's tenant binds it; so does the tenant of a worker's own card, unless the worker is an orchestrator. */
export function tenantOf({ actor }: Context, asked: string | null | undefined, origin: Card | null): string | null {
  const bound = actor.tenant ?? (can(actor, "route") ? null : origin?.tenant);
  if (bound && asked && asked !== bound) throw forbid(`This credential works for the tenant "${bound}" only.`);
  return bound ?? asked ?? origin?.tenant ?? null;
}
