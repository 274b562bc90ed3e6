import { z } from "zod";
import { Refusal } from "@/lib/model/errors";
import * as field from "@/lib/model/fields";
import { cardView } from "@/lib/model/views/card";
import { type WriteContext, write } from "@/lib/platform/context";
import { cardGuard } from "./guard";
import { annotateCard } from "./move";
import { takeBack } from "./reclaim";
import { type CardRow, loadOpenCard } from "./store";
import { toCardView } from "./view";

const assignment = z.strictObject({ ...field.cardRef, assignee: field.name.nullable().describe("Null clears it") });

export const assignCard = write({
  summary: "Assign a card to a lane or a person",
  route: "POST /boards/{board}/cards/{id}/assign",
  access: ["route"],
  guard: cardGuard,
  input: assignment,
  output: cardView,
  async run(ctx, { assignee, ...ref }) {
    const { card } = await loadOpenCard(ctx, ref);
    return toCardView(await assign(ctx, card, assignee));
  },
});

export const reassignCard = write({
  summary: "Assign a card, stopping its worker first if asked",
  route: "POST /boards/{board}/cards/{id}/reassign",
  access: ["route"],
  guard: cardGuard,
  input: assignment.extend({ reclaim: z.boolean().default(false), reason: field.note.optional() }),
  output: cardView,
  async run(ctx, { assignee, reclaim, reason, ...ref }) {
    const { card } = await loadOpenCard(ctx, ref);
    // The run that was to be stopped has handed off, and the new assignee would become the judge of its work.
    if (reclaim && card.status === "review") {
      const message = `${card.id} is in review, so it has no worker to stop. To choose its reviewer, assign it.`;
      throw new Refusal("conflict", message);
    }
    const idle = reclaim && card.status === "running" ? await takeBack(ctx, card, reason) : card;
    return toCardView(await assign(ctx, idle, assignee));
  },
});

/** A finished card's assignee is the record of whose work it was. */
export function requireUnfinished(card: CardRow): void {
  if (card.status !== "done" && card.status !== "archived") return;
  const remedy = card.status === "done" ? " To have it worked on again, reopen it first." : "";
  throw new Refusal("conflict", `${card.id} is ${card.status}, so there is no work left to assign.${remedy}`);
}

export function requireAssignable(card: CardRow): void {
  requireUnfinished(card);
  if (card.status === "running") {
    throw new Refusal("conflict", `${card.id} is running. Reclaim it first, or as you reassign it.`, {
      flag: "--reclaim",
    });
  }
}

async function assign(ctx: WriteContext, card: CardRow, assignee: string | null): Promise<CardRow> {
  requireAssignable(card);
  if (assignee === card.assignee) return card;
  return annotateCard(ctx, card, {
    event: "assigned",
    payload: { assignee, previous: card.assignee },
    set: {
      assignee,
      failures: 0,
      notBefore: null,
      unroutable: false,
      awaitedId: null,
      ...(card.queue === "review" && { reviewer: assignee }),
    },
  });
}
