import { z } from "zod";
import { can } from "@/lib/model/access";
import { Refusal } from "@/lib/model/errors";
import type { Payload } from "@/lib/model/events";
import * as field from "@/lib/model/fields";
import { canMove } from "@/lib/model/moves";
import { cardView } from "@/lib/model/views/card";
import { type Context, forbid, type WriteContext, write } from "@/lib/platform/context";
import { addComment } from "./comment";
import { landing, reconsider } from "./dependencies";
import { cardGuard } from "./guard";
import { annotateCard, moveCard, requireMove } from "./move";
import { type CardRow, loadOpenCard } from "./store";
import { toCardView } from "./view";

export const reopenDoneCard = write({
  summary: "Take a done card up again",
  route: "POST /boards/{board}/cards/{id}/reopen",
  access: ["route", "review"],
  guard: cardGuard,
  input: z.strictObject({ ...field.cardRef, reason: field.note.optional().describe("Required: its worker reads it") }),
  output: cardView,
  async run(ctx, { reason, ...ref }) {
    const { card } = await loadOpenCard(ctx, ref);
    requireMayReopen(ctx, card);
    if (!reason?.trim()) throw new Refusal("invalid", "Say what is still to be done.", { field: "reason" });
    await addComment(ctx, card, { body: reason, move: "reopen" });
    return toCardView(await reopenCard(ctx, card, { reason }));
  },
});

export function requireMayReopen(ctx: Context, card: CardRow): void {
  requireNoReviewingRun(ctx);
  requireMove(card, "reopen");
}

/** For what a reviewer may do to a done card. */
export function requireNoReviewingRun({ actor }: Context): void {
  if (actor.run && !can(actor, "route")) {
    throw forbid("A reviewing run decides only on the card that it was given. Say what you found in a comment.");
  }
}

/** Takes a success back. Children that have not started wait again; one that is running cannot finish meanwhile. */
export function reopenCard(ctx: WriteContext, card: CardRow, payload: Payload<"reopened">): Promise<CardRow> {
  return takeUpAgain(ctx, card, payload, card.reviewRounds + 1);
}

async function takeUpAgain(
  ctx: WriteContext,
  card: CardRow,
  payload: Payload<"reopened">,
  reviewRounds: number,
): Promise<CardRow> {
  const reopened = await moveCard(ctx, card, {
    move: "reopen",
    to: await landing(ctx, card, "ready"),
    event: "reopened",
    payload,
    set: {
      completedAt: null,
      reviewRounds,
      queue: "ready",
      assignee: card.queue === "review" ? card.implementer : card.assignee,
      failures: 0,
    },
  });
  const links = await ctx.db.link.findMany({
    where: { parentId: card.id, kind: "gates", child: { status: "ready" } },
    select: { child: true },
  });
  for (const { child } of links) await reconsider(ctx, child as CardRow);
  await withdrawPasses(ctx, card.id);
  return reopened;
}

/** A verifier has seen only the earlier work, whether its pass is in force, in review or still to come. */
async function withdrawPasses(ctx: WriteContext, parentId: string): Promise<void> {
  const links = await ctx.db.link.findMany({
    where: { parentId, kind: "gates", child: { verifier: true } },
    select: { childId: true },
  });
  const reason = `${parentId}, which this card had passed, was reopened.`;
  for (const { childId: id } of links) {
    const verifier = (await ctx.db.direct.get("Card", { id })) as CardRow;
    const { status, queue, implementer } = verifier;
    if (status === "archived") continue;
    if (status === "done") {
      const waiting = { parentId: id, kind: "gates", child: { status: { notIn: ["done", "archived"] } } };
      if (await ctx.db.link.findFirst({ where: waiting }))
        await takeUpAgain(ctx, verifier, { reason }, verifier.reviewRounds);
    } else if (queue === "review") {
      // A card that is held stays held, and is checked again once it is released.
      const isHeld = !canMove("request_changes", status);
      const change = {
        event: "review_reopened",
        payload: { reason, implementer, reviewer: ctx.actor.name, status: isHeld ? status : "todo" },
        set: { queue: "ready", assignee: implementer },
      } as const;
      if (isHeld) await annotateCard(ctx, verifier, change);
      else await moveCard(ctx, verifier, { ...change, move: "request_changes", to: "todo" });
    } else if (status === "running") {
      const payload = { parent: parentId };
      await moveCard(ctx, verifier, { move: "wait_for_parent", to: "todo", event: "dependency_wait", payload });
    }
  }
}
