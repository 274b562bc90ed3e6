import { z } from "zod";
import { Refusal } from "@/lib/model/errors";
import * as field from "@/lib/model/fields";
import { LIMITS } from "@/lib/model/limits";
import { LINK_KINDS } from "@/lib/model/statuses";
import { cardView, warnedCardView } from "@/lib/model/views/card";
import { type Context, requirePermission, write } from "@/lib/platform/context";
import { inheritSubscriptions } from "@/lib/platform/outbox";
import { reconsider } from "./dependencies";
import { checkParent, findPath, loadLinkable } from "./link-rules";
import { noteOnCard } from "./move";
import { type CardRow, loadOpenCard } from "./store";
import { toCardView } from "./view";

export const linkCards = write({
  summary: "Make a card wait for a parent, or mark the two as related",
  route: "POST /boards/{board}/cards/{id}/link",
  access: ["link"],
  input: z.strictObject({ ...field.cardRef, parent: field.cardId, kind: z.enum(LINK_KINDS).default("gates") }),
  output: warnedCardView,
  async run(ctx, { parent: parentId, kind, ...ref }) {
    const { card } = await loadOpenCard(ctx, ref);
    if (parentId === card.id) {
      throw new Refusal("conflict", `A card cannot be linked to itself: that is the cycle ${card.id} → ${card.id}.`);
    }
    const parents = await loadLinkable(ctx, card.boardSlug, [parentId], "parent");
    const pair = { parentId, childId: card.id };
    const existing = await ctx.db.link.findUnique({ where: { parentId_childId: pair } });
    if (existing?.kind === kind) return { ...toCardView(card), warnings: [] };

    const warnings = kind === "gates" ? parents.flatMap(checkParent) : [];
    if (kind === "gates")
      await checkGate(
        ctx,
        card,
        parentId,
        parents.some((parent) => !parent.completedAt),
      );
    else if (existing) requirePermission(ctx.actor, ["route"], "turn a dependency into a related link");
    await ctx.db.link.upsert({ where: { parentId_childId: pair }, create: { ...pair, kind }, update: { kind } });
    if (kind === "gates") await inheritSubscriptions(ctx, card, [parentId]);
    await noteOnCard(ctx, card, { event: "linked", payload: { parent: parentId, child: card.id, kind } });
    return { ...toCardView(await reconsider(ctx, card)), warnings };
  },
});

async function checkGate(ctx: Context, child: CardRow, parentId: string, parentIsOpen: boolean): Promise<void> {
  const path = await findPath(ctx, child.id, parentId);
  if (path) {
    throw new Refusal("conflict", `That link would make a cycle: ${[parentId, ...path].join(" → ")}.`, { cards: path });
  }
  // A worker may put a parent over its own card, and then block on it as a dependency.
  if (child.status === "running" && parentIsOpen && ctx.actor.run?.id !== child.currentRunId) {
    throw new Refusal("conflict", `${child.id} is running, so it cannot be made to wait. Reclaim it first.`);
  }
  if ((await ctx.db.link.count({ where: { childId: child.id, kind: "gates" } })) >= LIMITS.parents) {
    throw new Refusal("too_large", `${child.id} is at the limit of ${LIMITS.parents.toLocaleString("en")} parents.`);
  }
}

export const unlinkCards = write({
  summary: "Remove a link between two cards",
  route: "POST /boards/{board}/cards/{id}/unlink",
  access: ["route"],
  input: z.strictObject({ ...field.cardRef, parent: field.cardId }),
  output: cardView,
  async run(ctx, { parent: parentId, ...ref }) {
    const { card } = await loadOpenCard(ctx, ref);
    // A related link has no direction, so it goes whichever way round it is named.
    const either = [
      { parentId, childId: card.id },
      { parentId: card.id, childId: parentId, kind: "related" },
    ];
    const { count } = await ctx.db.link.deleteMany({ where: { OR: either } });
    if (count === 0) throw new Refusal("not_found", `There is no link from ${parentId} to ${card.id}.`);
    await noteOnCard(ctx, card, { event: "unlinked", payload: { parent: parentId, child: card.id } });
    return toCardView(await reconsider(ctx, card));
  },
});
