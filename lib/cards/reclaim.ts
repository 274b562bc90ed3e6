import { z } from "zod";
import * as field from "@/lib/model/fields";
import { cardView } from "@/lib/model/views/card";
import { requirePermission, type WriteContext, write } from "@/lib/platform/context";
import { requireNoSubmission, standingOn } from "./actor-relation";
import { landing } from "./dependencies";
import { moveCard } from "./move";
import { type CardRow, loadOpenCard } from "./store";
import { toCardView } from "./view";

export const reclaimCard = write({
  summary: "Stop a card's worker and queue the card again",
  route: "POST /boards/{board}/cards/{id}/reclaim",
  access: ["route", "tend", "review"],
  input: z.strictObject({ ...field.cardRef, ...field.runGuard, reason: field.note.optional() }),
  output: cardView,
  async run(ctx, { reason, run_id, ...ref }) {
    const { card } = await loadOpenCard(ctx, ref);
    const standing = await standingOn(ctx, card, run_id);
    requireNoSubmission(standing);
    if (!standing.isWorker) requirePermission(ctx.actor, ["route"], "reclaim someone else's card");
    return toCardView(await takeBack(ctx, card, reason));
  },
});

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
