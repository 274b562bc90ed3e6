import { syncAttention } from "@/lib/cards/attention";
import { Refusal } from "@/lib/model/errors";
import type { CardEventKind, NewEvent, PayloadField } from "@/lib/model/events";
import { canMove, describeRefusedMove, type Move } from "@/lib/model/moves";
import type { Status } from "@/lib/model/statuses";
import type { WriteContext } from "@/lib/platform/context";
import type { Card } from "@/lib/platform/db";
import { appendEvent } from "@/lib/platform/events";
import { leaveLanding } from "./leave-landing";
import { endRun, type RunEnding } from "./run-ending";
import type { CardRow } from "./store";
import { tellWatchers } from "./watchers";

export type CardChanges = Partial<Omit<Card, "seq" | "id" | "boardSlug" | "status" | "statusSince" | "updatedAt">>;

/** One kind of event, with the payload of that kind. */
export type CardEvent<Kinds extends CardEventKind = CardEventKind> = { runId?: number | null } & {
  [Kind in Kinds]: { event: Kind } & PayloadField<Kind>;
}[Kinds];

type CardMove = CardEvent & {
  move: Move;
  to: Status;
  set?: CardChanges;
  /** How the open run ends, if the card has one. */
  ending?: RunEnding;
};

/** The fields that belong to one status, and are cleared when a card leaves that status. */
const STATUS_BOUND: CardChanges = {
  currentRunId: null,
  holdKind: null,
  holdReason: null,
  holdClearer: null,
  holdNeedsPerson: false,
  breaker: null,
  wakeAt: null,
  notBefore: null,
  unroutable: false,
  awaitedId: null,
};

/** The one function that changes a card's status. The run that it ends, the event and the attention go with it. */
export async function moveCard(ctx: WriteContext, card: CardRow, change: CardMove): Promise<CardRow> {
  const { move, to, set, ending = { outcome: "reclaimed" } } = change;
  requireMove(card, move);
  if (!canMove(move, card.status, to)) throw new Error(`The move ${move} cannot lead to ${to}`);
  const afterRun = card.currentRunId === null ? {} : await endRun(ctx, card, card.currentRunId, to, ending);
  const afterLanding = await leaveLanding(ctx, card, to);
  const moved = await save(ctx, card, {
    ...STATUS_BOUND,
    ...afterRun,
    ...afterLanding,
    ...set,
    status: to,
    statusSince: ctx.now,
  });
  await noteOnCard(ctx, card, { runId: card.currentRunId, ...change }, to);
  const isOver = to === "done" || (to === "archived" && card.completedAt === null);
  if (isOver) await tellWatchers(ctx, moved);
  if (isOver || to === "blocked") await ctx.app.onCardEnded(ctx, moved);
  return moved;
}

export function requireMove(card: CardRow, move: Move): void {
  if (canMove(move, card.status)) return;
  const held = card.holdReason ? ` It is held: ${card.holdReason}` : "";
  const reference = card.reference ? " It is a reference card, which is read and never worked." : "";
  throw new Refusal("conflict", describeRefusedMove(card.id, move, card.status) + held + reference);
}

/** Changes anything but the status, with its event. */
export async function annotateCard(
  ctx: WriteContext,
  card: CardRow,
  change: CardEvent & { set: CardChanges },
): Promise<CardRow> {
  const changed = await save(ctx, card, change.set);
  await noteOnCard(ctx, card, change);
  return changed;
}

export function noteOnCard(
  ctx: WriteContext,
  card: Pick<Card, "id" | "boardSlug">,
  { event, payload, runId }: CardEvent,
  status?: Status,
): Promise<void> {
  const ownRunId = ctx.actor.run?.cardId === card.id ? ctx.actor.run.id : null;
  return appendEvent(ctx, {
    kind: event,
    boardSlug: card.boardSlug,
    cardId: card.id,
    runId: runId ?? ownRunId,
    status,
    payload,
  } as NewEvent);
}

async function save(ctx: WriteContext, card: CardRow, data: Partial<Card>): Promise<CardRow> {
  // Under the write lock this guard can only trip on a stale copy of the card, which would be a bug.
  const where = { seq: card.seq, status: card.status, currentRunId: card.currentRunId };
  const [saved] = await ctx.db.direct.update("Card", where, { ...data, updatedAt: ctx.now });
  if (!saved) throw new Error(`${card.id} has changed since it was read`);
  await syncAttention(ctx, card, saved);
  return saved as CardRow;
}
