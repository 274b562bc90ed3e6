import { z } from "zod";
import {
  annotateCard,
  type CardRow,
  cardGuard,
  landing,
  loadOpenCard,
  moveCard,
  type RunEnding,
  release,
  requireMayRelease,
  requireMove,
  requireRequesterOrRouter,
  toCardView,
} from "@/lib/cards";
import { Refusal } from "@/lib/model/errors";
import * as field from "@/lib/model/fields";
import { runJson } from "@/lib/model/json-columns";
import { canMove } from "@/lib/model/moves";
import { cardView } from "@/lib/model/views/card";
import { type Context, forbid, type WriteContext, write } from "@/lib/platform/context";
import type { Board } from "@/lib/platform/db";
import { keepRefusedHandoff } from "./pending";

export const pauseGoal = write({
  summary: "Stop a card's worker and park the card until it is unblocked. It counts as neither success nor failure",
  route: "POST /boards/{board}/cards/{id}/pause",
  access: ["tend", "route"],
  guard: cardGuard,
  input: z.strictObject({ ...field.cardRef, reason: field.note.optional() }),
  output: cardView,
  async run(ctx, { reason, ...ref }) {
    const { card, board } = await loadOpenCard(ctx, ref);
    requireMayPause(ctx, card);
    const ending = await interruption(ctx, card, board, `Paused by ${ctx.actor.name}`);
    return toCardView(
      await moveCard(ctx, card, {
        move: "schedule",
        to: "scheduled",
        event: "goal_paused",
        payload: { reason },
        ending,
      }),
    );
  },
});

export const takeOverCard = write({
  summary: "Stop a card's worker and assign the card to oneself. It counts as neither success nor failure",
  route: "POST /boards/{board}/cards/{id}/take-over",
  access: ["tend", "route"],
  guard: cardGuard,
  input: z.strictObject(field.cardRef),
  output: cardView,
  async run(ctx, ref) {
    const { actor } = ctx;
    const { board, ...loaded } = await loadOpenCard(ctx, ref);
    let { card } = loaded;
    requireMayTakeOver(ctx, card);
    if (canMove("unblock", card.status)) card = await release(ctx, card, "unblock");
    const change = {
      event: "taken_over" as const,
      payload: { previous: card.assignee },
      set: { assignee: actor.name, failures: 0, notBefore: null, unroutable: false, awaitedId: null },
    };
    if (card.status !== "running") return toCardView(await annotateCard(ctx, card, change));
    const ending = await interruption(ctx, card, board, `Taken over by ${actor.name}`);
    return toCardView(
      await moveCard(ctx, card, { ...change, move: "requeue", to: await landing(ctx, card, "ready"), ending }),
    );
  },
});

export function requireMayPause(ctx: Context, card: CardRow): void {
  if (ctx.actor.kind === "run") throw forbid("Pausing a goal is for a person. Schedule or block the card instead.");
  requireRequesterOrRouter(ctx.actor, card, "pause");
  if (card.reference || card.status === "blocked") throw new Refusal("conflict", `${card.id} is held already.`);
  requireMove(card, "schedule");
}

export function requireMayTakeOver({ actor }: Context, card: CardRow): void {
  if (actor.kind !== "person") throw forbid("Only a person, with their own credential, can take a card over.");
  requireRequesterOrRouter(actor, card, "take over");
  if (card.queue === "review" || !["running", "ready", "todo", "blocked", "scheduled"].includes(card.status)) {
    throw new Refusal(
      "conflict",
      `${card.id} has no work to take over: it is ${card.queue === "review" ? "under review or finished" : card.status}.`,
    );
  }
  if (canMove("unblock", card.status)) requireMayRelease(actor, card);
}

/** An ending that costs no attempt. A hand-off that was with the judge is kept as evidence. */
async function interruption(ctx: WriteContext, card: CardRow, board: Board, error: string): Promise<RunEnding> {
  const run = card.currentRunId === null ? null : await ctx.db.run.findUnique({ where: { id: card.currentRunId } });
  const pending = runJson.evidence.read(run);
  if (run && pending) await keepRefusedHandoff(ctx, { run, card, board }, pending);
  return { outcome: "interrupted", error };
}
