import { z } from "zod";
import { Refusal } from "@/lib/model/errors";
import * as field from "@/lib/model/fields";
import { cardView } from "@/lib/model/views/card";
import { type Context, type WriteContext, write } from "@/lib/platform/context";
import { requireRequesterOrRouter } from "./actor-relation";
import { closeSwarms } from "./close-swarms";
import { addComment } from "./comment";
import { flagChildren } from "./dependencies";
import { cardGuard } from "./guard";
import { annotateCard, moveCard, requireMove } from "./move";
import { type CardRow, loadOpenCard } from "./store";
import { toCardView } from "./view";

export const archiveCard = write({
  summary: "Archive a card. An unfinished one is cancelled, and its worker stopped",
  route: "POST /boards/{board}/cards/{id}/archive",
  access: ["tend", "route"],
  guard: cardGuard,
  input: z.strictObject({ ...field.cardRef, reason: field.note.optional() }),
  output: cardView,
  async run(ctx, { reason, ...ref }) {
    const { card } = await loadOpenCard(ctx, ref);
    requireMayArchive(ctx, card);
    return toCardView(await cancelCard(ctx, card, "archive", reason));
  },
});

export function requireMayArchive({ actor }: Context, card: CardRow): void {
  requireRequesterOrRouter(actor, card, "archive");
  requireMove(card, "archive");
}

export async function cancelCard(
  ctx: WriteContext,
  card: CardRow,
  move: "archive" | "reject",
  reason?: string,
): Promise<CardRow> {
  requireMove(card, move);
  if (reason?.trim()) await addComment(ctx, card, { body: reason, move });
  const cancelled = card.completedAt === null && !card.reference;
  const archived = await moveCard(ctx, card, {
    move,
    to: "archived",
    event: move === "reject" ? "rejected" : "archived",
    payload: { cancelled, reason },
    ending: { outcome: move === "reject" ? "rejected" : "cancelled", summary: reason },
    set: {
      // The key guards against a duplicate of live work only, as in Hermes.
      idempotencyKey: null,
      // Someone's own folder is not Muster's to clear away.
      ...(card.workspaceKind === "dir" && { workspaceHost: null }),
    },
  });
  await ctx.app.onCardArchived(ctx, card);
  if (cancelled) await flagChildren(ctx, card.id);
  await closeSwarms(ctx, card.id);
  return archived;
}

export const hideCard = write({
  summary: "Hide an archived card from every list. Its history stays in the database",
  route: "POST /boards/{board}/cards/{id}/hide",
  access: ["route"],
  guard: cardGuard,
  input: z.strictObject(field.cardRef),
  output: cardView,
  async run(ctx, ref) {
    const { card } = await loadOpenCard(ctx, ref);
    if (card.status !== "archived") throw new Refusal("conflict", `${card.id} is ${card.status}. Archive it first.`);
    return toCardView(await annotateCard(ctx, card, { event: "hidden", set: { hiddenAt: ctx.now } }));
  },
});
