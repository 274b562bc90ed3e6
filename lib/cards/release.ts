import { z } from "zod";
import { describeGauge, isSpent, spentBudget, turnsGauge } from "@/lib/cards/budgets";
import type { Actor } from "@/lib/model/access";
import { GRANTS } from "@/lib/model/budgets";
import { Refusal } from "@/lib/model/errors";
import * as field from "@/lib/model/fields";
import { cardJson } from "@/lib/model/json-columns";
import { cardView } from "@/lib/model/views/card";
import { type Context, forbid, requirePermission, type WriteContext, write } from "@/lib/platform/context";
import { isRequester } from "./actor-relation";
import { addComment } from "./comment";
import { landing, requireOpenGate } from "./dependencies";
import { cardGuard } from "./guard";
import { type CardChanges, moveCard, requireMove } from "./move";
import { type CardRow, loadOpenCard } from "./store";
import { toCardView } from "./view";

export const unblockCard = write({
  summary: "Release a blocked or scheduled card",
  route: "POST /boards/{board}/cards/{id}/unblock",
  access: ["tend", "route", "review"],
  guard: cardGuard,
  input: z.strictObject({
    ...field.cardRef,
    reason: field.note.optional().describe("The answer, kept as a comment. Left out, the card goes on without one"),
    question: field.rowId.optional().describe("Refuse unless this attention record is still the card's open one"),
  }),
  output: cardView,
  async run(ctx, { reason, question, ...ref }) {
    const { card } = await loadOpenCard(ctx, ref);
    if (question !== undefined) await requireStillAsked(ctx, card, question);
    await requireMayUnblock(ctx, card);
    // With no reason at all the caller means to release the card, as after answering in a comment.
    if (card.holdKind === "needs_input" && reason?.trim() === "") {
      throw new Refusal("invalid", `${card.id} asks a question, and the answer is empty.`, { field: "reason" });
    }
    return toCardView(await release(ctx, card, "unblock", reason));
  },
});

export const promoteCard = write({
  summary: "Move a card from triage, todo or blocked into its queue",
  route: "POST /boards/{board}/cards/{id}/promote",
  access: ["route"],
  guard: cardGuard,
  input: z.strictObject({
    ...field.cardRef,
    reason: field.note.optional(),
    force: z.boolean().default(false).describe("Accepted for Hermes' sake; it skips no hold and no dependency"),
    dry_run: z.boolean().default(false).describe("Only find out whether it would be refused"),
  }),
  output: cardView,
  async run(ctx, { reason, dry_run, id, board }) {
    const { card } = await loadOpenCard(ctx, { id, board });
    await requireMayPromote(ctx, card);
    return toCardView(dry_run ? card : await release(ctx, card, "promote", reason));
  },
});

/** A notice names its question by an attention record, which lasts exactly as long as the hold that `seen` names. */
async function requireStillAsked(ctx: Context, card: CardRow, question: number): Promise<void> {
  if (await ctx.db.attention.count({ where: { id: question, openKey: card.id } })) return;
  const now = card.holdReason ? `is now held for this: ${card.holdReason}` : `is now in ${card.status}.`;
  throw new Refusal("conflict", `That question has since been answered or replaced. ${card.id} ${now}`);
}

export async function requireMayUnblock(ctx: Context, card: CardRow): Promise<void> {
  requireMove(card, "unblock");
  requireMayRelease(ctx.actor, card);
  await requireBudgetLeft(ctx, card);
}

export async function requireMayPromote(ctx: Context, card: CardRow): Promise<void> {
  requireMove(card, "promote");
  requireMayRelease(ctx.actor, card);
  await requireBudgetLeft(ctx, card);
  // Leaving triage is a decision of its own: the card may then wait in todo.
  if (card.status !== "triage") await requireOpenGate(ctx, card);
}

export async function release(
  ctx: WriteContext,
  card: CardRow,
  move: "unblock" | "promote",
  reason?: string,
  set: CardChanges = freshStart(card),
): Promise<CardRow> {
  if (reason?.trim()) await addComment(ctx, card, { body: reason, move });
  const to = await landing(ctx, card, card.queue);
  const event = move === "unblock" ? "unblocked" : "promoted_manual";
  return moveCard(ctx, card, { move, to, event, payload: reason ? { reason } : undefined, set });
}

/** The counters are reset only on clearing a hold that took a person, so that agents cannot go round them. */
export function freshStart(card: CardRow): CardChanges {
  if (!card.holdNeedsPerson) return { failures: 0 };
  const turns = turnsGauge(card);
  return {
    failures: 0,
    attempts: 0,
    idleRounds: 0,
    ...(turns && isSpent(turns) && { goalTurns: 0 }),
    ...(cardJson.breaker.read(card)?.name === "review_rounds" && giveBackRounds(card, card.reviewRounds)),
  };
}

/**
 * A count of rounds above zero also sends the card to review, so a card that was sent back gets `review` set instead.
 */
export function giveBackRounds(card: CardRow, rounds: number): CardChanges {
  return { reviewRounds: card.reviewRounds - rounds, ...(card.implementer !== null && { review: true }) };
}

/** Tokens and money stay spent, so without a grant the card would only be halted again. */
async function requireBudgetLeft(ctx: Context, card: CardRow): Promise<void> {
  const gauge = card.breaker === null ? undefined : (await spentBudget(ctx, card))?.gauge;
  if (!gauge) return;
  const command = `muster grant ${card.id} --${GRANTS[gauge.name]} AMOUNT`;
  throw new Refusal("conflict", `The budget of ${card.id} is spent: ${describeGauge(gauge)}. Grant more: ${command}`);
}

/** Every move that takes a card out of a hold, short of cancelling it, passes through here. */
export function requireMayRelease(actor: Actor, card: CardRow): void {
  if (card.reference) throw new Refusal("conflict", `${card.id} is a reference card: it is read, and never worked.`);
  if (actor.kind === "run" && (card.holdNeedsPerson || card.holdClearer === "reviewer")) {
    throw forbid(`Only a person may release ${card.id}. It is held: ${card.holdReason}`);
  }
  if (card.holdClearer === "reviewer") requirePermission(actor, ["review"], "clear a reviewer's hold");
  else if (card.holdClearer !== "requester" || !isRequester(actor, card)) {
    requirePermission(actor, ["route"], "release this card");
  }
}
