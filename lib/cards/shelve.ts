import { z } from "zod";
import * as field from "@/lib/model/fields";
import { cardView } from "@/lib/model/views/card";
import { type Context, write } from "@/lib/platform/context";
import { addComment } from "./comment";
import { cardGuard } from "./guard";
import { moveCard, requireMove } from "./move";
import { requireMayRelease } from "./release";
import { type CardRow, loadOpenCard } from "./store";
import { toCardView } from "./view";

export const shelveCard = write({
  summary: "Put a card that has not started back in triage",
  route: "POST /boards/{board}/cards/{id}/shelve",
  access: ["route"],
  guard: cardGuard,
  input: z.strictObject({ ...field.cardRef, reason: field.note.optional().describe("Kept as a comment") }),
  output: cardView,
  async run(ctx, { reason, ...ref }) {
    const { card } = await loadOpenCard(ctx, ref);
    requireMayShelve(ctx, card);
    if (reason?.trim()) await addComment(ctx, card, { body: reason, move: "shelve" });
    return toCardView(
      await moveCard(ctx, card, { move: "shelve", to: "triage", event: "shelved", payload: { reason } }),
    );
  },
});

export function requireMayShelve({ actor }: Context, card: CardRow): void {
  requireMove(card, "shelve");
  requireMayRelease(actor, card);
}
