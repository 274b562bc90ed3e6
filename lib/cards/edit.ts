import { z } from "zod";
import { Refusal } from "@/lib/model/errors";
import * as field from "@/lib/model/fields";
import { given } from "@/lib/model/json";
import { EFFORTS } from "@/lib/model/statuses";
import { cardView } from "@/lib/model/views/card";
import { type Context, requirePermission, type WriteContext, write } from "@/lib/platform/context";
import type { Board } from "@/lib/platform/db";
import { requireRequesterOrRouter } from "./actor-relation";
import { needsReview, requireMayWaiveReview } from "./checks";
import { cardGuard } from "./guard";
import { annotateCard } from "./move";
import { type CardRow, loadOpenCard } from "./store";
import { toCardView } from "./view";

export const cardEdits = z.strictObject({
  title: field.title.optional(),
  body: field.body.nullish(),
  priority: field.priority.optional(),
  tenant: field.label.nullish(),
  review: z.boolean().optional(),
});

export async function editFields(
  ctx: WriteContext,
  card: CardRow,
  board: Board,
  edits: z.output<typeof cardEdits>,
): Promise<CardRow> {
  requireRequesterOrRouter(ctx.actor, card, "edit");
  if (edits.review === false && card.review !== false) {
    requireMayWaiveReview(ctx.actor, board, card);
    if (needsReview(card, board, card.repoPath !== null)) await requireNotItsWorker(ctx, card, "waive its review");
  }
  if (edits.tenant !== undefined && ctx.actor.tenant !== undefined && edits.tenant !== ctx.actor.tenant) {
    throw new Refusal("forbidden", "A token that is bound to a tenant cannot move a card out of it.");
  }
  // The title and body are what a judge and a reviewer hold the work to.
  if (ctx.actor.run?.cardId === card.id && (edits.title !== undefined || edits.body !== undefined)) {
    throw new Refusal("forbidden", "A worker cannot rewrite what its own card asks for. Comment on it, or block it.");
  }
  const set = given(edits);
  const fields = (Object.keys(set) as (keyof typeof set)[]).filter((key) => set[key] !== card[key]);
  if (fields.length === 0) return card;
  if (fields.length === 1 && fields[0] === "priority") {
    return annotateCard(ctx, card, { event: "reprioritized", payload: { priority: set.priority }, set });
  }
  const previous = Object.fromEntries(fields.map((key) => [key, card[key]]));
  return annotateCard(ctx, card, { event: "edited", payload: { fields, previous }, set });
}

/** Whoever has claimed a card is its worker, whatever else they are, and cannot drop its checks. */
export async function requireNotItsWorker(ctx: Context, card: CardRow, action: string): Promise<void> {
  requirePermission(ctx.actor, ["route"], "weaken the checks of a card");
  if (await ctx.db.run.findFirst({ where: { cardId: card.id, claimedByKey: ctx.actor.key, turns: { gt: 0 } } })) {
    throw new Refusal("forbidden", `${ctx.actor.name} has worked on ${card.id}, and so cannot ${action}.`);
  }
}

export const setCardModel = write({
  summary: "Set or clear the model that a card's worker uses",
  route: "POST /boards/{board}/cards/{id}/set-model",
  access: ["route"],
  guard: cardGuard,
  input: z.strictObject({
    ...field.cardRef,
    model: field.label.nullish().describe("Omitted or null clears it"),
    provider: field.label.nullish(),
    reasoning_effort: z.enum(EFFORTS).nullish().describe("Omitted leaves it; null clears it"),
  }),
  output: cardView,
  async run(ctx, { model = null, provider = null, reasoning_effort, ...ref }) {
    if (provider && !model) throw new Refusal("invalid", "A provider needs a model.", { field: "provider" });
    const { card } = await loadOpenCard(ctx, ref);
    const changed = await annotateCard(ctx, card, {
      event: "model_override_set",
      payload: { model, provider, reasoning_effort },
      set: { modelOverride: model, providerOverride: provider, reasoningEffort: reasoning_effort },
    });
    return toCardView(changed);
  },
});
