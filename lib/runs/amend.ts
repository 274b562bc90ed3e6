import { z } from "zod";
import { annotateCard, type CardRow, cardEdits, cardGuard, editFields, loadOpenCard, toCardView } from "@/lib/cards";
import { Refusal } from "@/lib/model/errors";
import * as field from "@/lib/model/fields";
import { firstLine } from "@/lib/model/format";
import { given } from "@/lib/model/json";
import { runJson } from "@/lib/model/json-columns";
import { verdictOf } from "@/lib/model/verdicts";
import { cardView } from "@/lib/model/views/card";
import { requirePermission, type WriteContext, write } from "@/lib/platform/context";
import { rewordNotices } from "@/lib/platform/outbox";
import { handoffFields } from "./handoff";
import { recordHandoff, toHandoffView } from "./handoff-record";

const amendment = handoffFields.pick({ summary: true, result: true, metadata: true });

export const editCard = write({
  summary: "Edit a card, or amend what a done card handed off",
  route: "PATCH /boards/{board}/cards/{id}",
  access: ["tend", "route"],
  guard: cardGuard,
  input: z.strictObject({ ...field.cardRef, ...cardEdits.shape, ...amendment.shape }),
  output: cardView,
  async run(ctx, { id, board: slug, summary, result, metadata, ...edits }) {
    const { card, board } = await loadOpenCard(ctx, { id, board: slug });
    const amended = given({ summary, result, metadata });
    if (Object.keys({ ...amended, ...given(edits) }).length === 0)
      throw new Refusal("invalid", "Name something to change.");
    const edited = await editFields(ctx, card, board, edits);
    return toCardView(Object.keys(amended).length > 0 ? await amend(ctx, edited, amended) : edited);
  },
});

/** A hand-off never changes, so an amendment is stored as a further hand-off, under the name of whoever amended it. */
async function amend(ctx: WriteContext, card: CardRow, changes: z.output<typeof amendment>): Promise<CardRow> {
  requirePermission(ctx.actor, ["route"], "amend a hand-off");
  if (card.status !== "done" || card.handoffId === null) {
    throw new Refusal("conflict", `Only a done card's result can be amended, and ${card.id} is ${card.status}.`);
  }
  const previous = toHandoffView(await ctx.db.handoff.findUniqueOrThrow({ where: { id: card.handoffId } }));
  const content = { ...previous, ...(changes.result && { summary: changes.result }), ...changes };
  if (card.verifier && verdictOf(content.metadata) !== verdictOf(previous.metadata))
    throw new Refusal("conflict", `An amendment cannot change the verdict of ${card.id}. Reopen it instead.`);
  const handoff = await recordHandoff(ctx, { cardId: card.id, runId: previous.run_id, kind: "amendment" }, content);
  if (previous.run_id !== null) {
    await ctx.db.run.update({
      where: { id: previous.run_id },
      data: { summary: content.summary, metadata: runJson.metadata.write(content.metadata) },
    });
  }
  if (previous.summary)
    await rewordNotices(ctx, card, firstLine(previous.summary, 400), firstLine(content.summary ?? "", 400));
  return annotateCard(ctx, card, {
    event: "edited",
    payload: { fields: Object.keys(changes), hash: handoff.hash },
    set: { handoffId: handoff.id, result: content.result },
  });
}
