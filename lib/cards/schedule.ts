import { z } from "zod";
import { Refusal } from "@/lib/model/errors";
import * as field from "@/lib/model/fields";
import { formatUtc } from "@/lib/model/local-times";
import { addSeconds, epoch } from "@/lib/model/time";
import { cardView } from "@/lib/model/views/card";
import { type Context, requirePermission, type WriteContext, write } from "@/lib/platform/context";
import { requireNoSubmission, type Standing, standingOn } from "./actor-relation";
import { addComment } from "./comment";
import { landing } from "./dependencies";
import { cardGuard } from "./guard";
import { moveCard, requireMove } from "./move";
import { freshStart, requireMayRelease } from "./release";
import { type CardRow, loadOpenCard } from "./store";
import { toCardView } from "./view";

export const scheduleCard = write({
  summary: "Park a card until a time, or until it is unblocked",
  route: "POST /boards/{board}/cards/{id}/schedule",
  access: ["route", "report"],
  guard: cardGuard,
  input: z.strictObject({
    ...field.cardRef,
    ...field.runGuard,
    reason: field.note.optional(),
    wake_at: field.instant.optional(),
    wake_in: field.duration.optional(),
  }),
  output: cardView,
  async run(ctx, { reason, wake_at, wake_in, run_id, ...ref }) {
    if (wake_at && wake_in) throw new Refusal("invalid", "Give a time to wake at or a time to wait, not both.");
    if (wake_at && wake_at <= ctx.now) {
      const [asked, now] = [wake_at, ctx.now].map(formatUtc);
      throw new Refusal("invalid", `The wake time ${asked} has passed: it is now ${now}. Give a later one.`, {
        field: "wake_at",
      });
    }
    const { card } = await loadOpenCard(ctx, ref);
    requireMaySchedule(ctx, card, await standingOn(ctx, card, run_id));
    const wakeAt = wake_in ? addSeconds(ctx.now, wake_in) : (wake_at ?? null);
    if (reason?.trim()) await addComment(ctx, card, { body: reason, move: "schedule" });
    const scheduled = await moveCard(ctx, card, {
      move: "schedule",
      to: "scheduled",
      event: "scheduled",
      payload: { reason: reason ?? null, wake_at: epoch(wakeAt) },
      ending: { outcome: "scheduled", summary: reason },
      set: { wakeAt, ...(card.status === "blocked" && freshStart(card)) },
    });
    return toCardView(scheduled);
  },
});

export function requireMaySchedule({ actor }: Context, card: CardRow, standing: Standing): void {
  requireNoSubmission(standing);
  requireMove(card, "schedule");
  if (standing.isWorker) return;
  requirePermission(actor, ["route"], "schedule this card");
  // Waking would otherwise be a way round a hold.
  requireMayRelease(actor, card);
}

export async function wakeCard(ctx: WriteContext, card: CardRow): Promise<void> {
  await moveCard(ctx, card, { move: "wake", to: await landing(ctx, card, card.queue), event: "woken" });
}
