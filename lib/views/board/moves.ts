import { z } from "zod";
import * as cards from "@/lib/cards";
import { addAttachment } from "@/lib/cards/attachments";
import { loadBoard, openBoardSlugs, requireOpenBoard } from "@/lib/cards/boards";
import { requireMayRoute, routeCard } from "@/lib/cards/forms";
import { MOST_MOVED } from "@/lib/model/drops";
import { ERROR_CODES, Refusal } from "@/lib/model/errors";
import * as field from "@/lib/model/fields";
import { CARD_VERBS, type CardVerb, canMove, MOVES, type Move } from "@/lib/model/moves";
import { STATUSES } from "@/lib/model/statuses";
import { type Context, checkMoves, type MoveGuard, read } from "@/lib/platform/context";
import type { Board } from "@/lib/platform/db";
import * as review from "@/lib/review";
import * as checks from "@/lib/review/checks";
import * as landing from "@/lib/review/landing";
import * as runs from "@/lib/runs";
import { portCards } from "@/lib/upkeep/transfer";

interface Subject {
  card: cards.CardRow;
  board: Board;
}

type Guard = MoveGuard<Subject>;
type CardGuard = (ctx: Context, card: cards.CardRow, board: Board) => unknown;

/** Each verb's operation, and the guard that the operation itself calls. */
const GUARDS: Record<CardVerb, Guard> = {
  claim: onOpenBoard(runs.claimCard, runs.requireMayClaim),
  complete: onOpenBoard(review.completeCard, (ctx, card, board) =>
    review.isUnderReview(card) ? approval(ctx, card, board) : handOff("complete")(ctx, card, board),
  ),
  request_review: onOpenBoard(review.requestReview, handOff("review")),
  approve: onOpenBoard(review.approveCard, (ctx, card, board) => review.requireMayApprove(ctx, { card, board })),
  request_changes: onOpenBoard(
    review.requestChanges,
    withStanding((ctx, card) => review.requireMayTurnDown(ctx, card)),
  ),
  reopen_review: onOpenBoard(review.reopenReview, review.requireMayReopenReview),
  reject: onOpenBoard(
    review.rejectCard,
    withStanding((ctx, card) => review.requireMayTurnDown(ctx, card)),
  ),
  block: onOpenBoard(runs.blockCard, withStanding(cards.requireMayBlock)),
  unblock: onOpenBoard(cards.unblockCard, cards.requireMayUnblock),
  schedule: onOpenBoard(cards.scheduleCard, withStanding(cards.requireMaySchedule)),
  promote: onOpenBoard(cards.promoteCard, cards.requireMayPromote),
  reclaim: onOpenBoard(cards.reclaimCard, withStanding(cards.requireMayReclaim)),
  shelve: onOpenBoard(cards.shelveCard, cards.requireMayShelve),
  reopen: onOpenBoard(cards.reopenDoneCard, cards.requireMayReopen),
  land: onOpenBoard(landing.landCard, landing.requireMayLand),
  revert: onOpenBoard(landing.revertCard, landing.requireMayRevert),
  archive: onOpenBoard(cards.archiveCard, cards.requireMayArchive),
  pause_goal: onOpenBoard(checks.pauseGoal, checks.requireMayPause),
  take_over: onOpenBoard(checks.takeOverCard, checks.requireMayTakeOver),
  override: onOpenBoard(checks.overrideChecks, checks.requireMayOverride),
  route: onOpenBoard(routeCard, requireMayRoute),
  assign: onOpenBoard(cards.assignCard, (_ctx, card) => cards.requireAssignable(card)),
  reassign: onOpenBoard(cards.reassignCard, (_ctx, card) => cards.requireUnfinished(card)),
  edit: onOpenBoard(runs.editCard, ({ actor }, card) => cards.requireRequesterOrRouter(actor, card, "edit")),
  set_checks: onOpenBoard(checks.setChecks, checks.requireMaySetChecks),
  comment: onOpenBoard(cards.commentOnCard),
  attach: onOpenBoard(addAttachment),
  link: onOpenBoard(cards.linkCards),
  unlink: onOpenBoard(cards.unlinkCards),
  port: { operation: portCards, guard: requireOtherBoard },
};

const refusal = z.object({ code: z.enum(ERROR_CODES), message: z.string(), cards: z.array(z.string()).optional() });

export const allowedMoves = z.object({
  moves: z
    .array(z.enum(CARD_VERBS))
    .describe("What the caller may do to the card now. A hand-off over someone else's run takes force"),
  refusals: z
    .partialRecord(z.enum(CARD_VERBS), refusal)
    .describe("Why the caller may not make the other moves that lead out of the card's status"),
});

export async function movesOn(ctx: Context, subject: Subject): Promise<z.output<typeof allowedMoves>> {
  const { moves, refusals } = await checkMoves(ctx, GUARDS, subject);
  const leadsOut = (verb: string): boolean =>
    verb === "land" ? awaitsLanding(subject.card) : verb in MOVES && canMove(verb as Move, subject.card.status);
  return { moves, refusals: Object.fromEntries(Object.entries(refusals).filter(([verb]) => leadsOut(verb))) };
}

function awaitsLanding({ status, landing: state }: cards.CardRow): boolean {
  return status === "done" && (state === "unlanded" || state === "failed");
}

// The answer depends on who asks, so it is no part of a face: the live stream shares faces between callers.
export const boardMoves = read({
  summary: "Show the moves that the caller may make on some cards",
  route: "GET /boards/{board}/moves",
  access: ["read"],
  input: z.strictObject({ board: field.boardSlug, ids: z.array(field.cardId).max(MOST_MOVED).default([]) }),
  output: z.array(allowedMoves.extend({ id: z.string(), status: z.enum(STATUSES) })),
  async run(ctx, { board: slug, ids }) {
    const board = await loadBoard(ctx, slug);
    const rows = await ctx.db.card.findMany({ where: { id: { in: ids }, boardSlug: slug, hiddenAt: null } });
    const answers = [];
    for (const card of rows as cards.CardRow[]) {
      answers.push({ id: card.id, status: card.status, ...(await movesOn(ctx, { card, board })) });
    }
    return answers;
  },
});

function onOpenBoard(operation: Guard["operation"], guard?: CardGuard): Guard {
  return {
    operation,
    guard(ctx, { card, board }) {
      requireOpenBoard(board);
      return guard?.(ctx, card, board);
    },
  };
}

function withStanding(guard: (ctx: Context, card: cards.CardRow, standing: cards.Standing) => unknown): CardGuard {
  return async (ctx, card) => guard(ctx, card, await cards.standingOn(ctx, card));
}

function handOff(kind: "complete" | "review"): CardGuard {
  return async (ctx, card, board) => {
    const standing = await cards.standingOn(ctx, card);
    await runs.requireMayHandOff(ctx, { card, board }, standing, { kind, force: true });
    cards.requireNoSubmission(standing);
  };
}

/** `complete` names no hand-off, so it cannot approve a card whose approval would write patches. */
async function approval(ctx: Context, card: cards.CardRow, board: Board): Promise<void> {
  await review.requireMayApprove(ctx, { card, board });
  await review.requireNoPatches(ctx, card.id);
}

async function requireOtherBoard(ctx: Context, { board }: Subject): Promise<void> {
  if ((await openBoardSlugs(ctx)).some((slug) => slug !== board.slug)) return;
  throw new Refusal("conflict", "There is no other board to copy the card to.");
}
