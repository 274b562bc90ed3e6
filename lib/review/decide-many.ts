import { z } from "zod";
import { loadOpenCard, standingOn, toCardView } from "@/lib/cards";
import { pendingPatches } from "@/lib/learning/patches";
import { Refusal } from "@/lib/model/errors";
import * as field from "@/lib/model/fields";
import { cardView } from "@/lib/model/views/card";
import { requireAsSeen, seenField, write } from "@/lib/platform/context";
import { approve, mergeField } from "./approve";
import { destinationOf } from "./landing/destination";
import { methodField } from "./landing/queue";
import { risksOf } from "./risk";
import { reject } from "./send-back";
import { decisionGuard, handoffUnderReview } from "./under-review";

const MAX_ITEMS = 100;

export const decideMany = write({
  summary: "Approve or reject several low-risk cards. All of them are decided, or none",
  route: "POST /review/decide",
  access: ["review", "approve"],
  guard: { field: "items" },
  input: z.strictObject({
    decision: z.enum(["approve", "reject"]),
    items: z
      .array(z.strictObject({ id: field.cardId, hash: field.label, method: methodField, seen: seenField }))
      .min(1)
      .max(MAX_ITEMS)
      .refine((items) => new Set(items.map((item) => item.id)).size === items.length, "must name each card once"),
    note: field.note.optional().describe("Kept as a comment on each"),
    merge: mergeField,
  }),
  output: z.object({ cards: z.array(cardView) }),
  async run(ctx, { decision, items, note, merge }) {
    const cards = [];
    for (const { id, hash, method, seen } of items) {
      await requireAsSeen(ctx, decisionGuard, { id, hash }, seen);
      const subject = await loadOpenCard(ctx, { id });
      const { card, board } = subject;
      const { isWorker } = await standingOn(ctx, card, undefined);
      const proposes = (await pendingPatches(ctx, card.id)).length > 0;
      const handoff = await handoffUnderReview(ctx, card, hash);
      const risks = risksOf(card, board, handoff, proposes);
      if (risks.length > 0) {
        const message = `${id} is not low-risk, so nothing was decided. ${risks.join(". ")}. Review it by itself.`;
        throw new Refusal("conflict", message, { cards: [id] });
      }
      // Cards with and without commits can be approved together.
      const approval = {
        isWorker,
        hash,
        note,
        method,
        merge: merge && (await destinationOf(ctx, card, handoff)) !== null,
      };
      const decided = decision === "approve" ? approve(ctx, subject, approval) : reject(ctx, card, hash, note);
      cards.push(toCardView(await decided));
    }
    return { cards };
  },
});
