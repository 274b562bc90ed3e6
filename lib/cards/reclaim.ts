import { z } from "zod";
import * as field from "@/lib/model/fields";
import { cardView } from "@/lib/model/views/card";
import { type Context, requirePermission, type WriteContext, write } from "@/lib/platform/context";
import { requireNoSubmission, type Standing, standingOn } from "./actor-relation";
import { landing } from "./dependencies";
import { cardGuard } from "./guard";
import { moveCard, requireMove } from "./move";
import { type CardRow, loadOpenCard } from "./store";
import { toCardView } from "./view";

export const reclaimCard = write({
  summary: "Stop a card's worker and queue the card again",
  route: "POST /boards/{board}/cards/{id}/reclaim",
  access: ["route", "tend", "review"],
  guard: cardGuard,
  input: z.strictObject({ ...field.cardRef, ...field.runGuard, reason: field.note.optional() }),
  output: cardView,
  async run(ctx, { reason, run_id, ...ref }) {
    const { card } = await loadOpenCard(ctx, ref);
    requireMayReclaim(ctx, card, await standingOn(ctx, card, run_id));
    return toCardView(await takeBack(ctx, card, reason));
  },
});

export function requireMayReclaim({ actor }: Context, card: CardRow, standing: Standing): void {
  requireNoSubmission(standing);
  if (!standing.isWorker) requirePermission(actor, ["route"], "reclaim someone else's card");
  requireMove(card, "reclaim");
}

export async function takeBack(ctx: WriteContext, card: CardRow, reason?: string): Promise<CardRow> {
  return moveCard(ctx, card, {
    move: "reclaim",
    to: await landing(ctx, card, card.queue),
    event: "reclaimed",
    payload: { manual: true, reason: reason ?? null },
    ending: { outcome: "reclaimed", error: `Reclaimed by ${ctx.actor.name}${reason ? `: ${reason}` : ""}` },
    set: { failures: 0 },
  });
}
