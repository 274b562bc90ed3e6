import { needOf, resolveAttention } from "@/lib/cards/attention";
import type { NewEvent } from "@/lib/model/events";
import { importedCardJson } from "@/lib/model/json-columns";
import type { Status } from "@/lib/model/statuses";
import type { WriteContext } from "@/lib/platform/context";
import type { Card } from "@/lib/platform/db";
import { Batch } from "./batch";
import { statusTrail } from "./card-state";
import { type Draft, stateDigest } from "./draft";
import type { BoardImport } from "./session";
import { HERMES } from "./values";
import { addEvent, addHandoff, addHistory, type Carried, CUT_SHORT, handsOff, runColumns } from "./write-history";

export interface Arrival extends Carried {
  /** Of the card at the last import, if there was one. */
  digest: string | undefined;
  hasNews: boolean;
}

const UNFLAGGED = { orphaned: false, unroutable: false, awaitedId: null, holdNeedsPerson: false };

/** A card takes on its new state in Hermes only if nobody has changed it, or worked on it, here. */
export function mayFollow(here: Card, digest: string): boolean {
  const idle = here.attempts === 0 && here.currentRunId === null && here.stoppingRunId === null;
  return idle && here.status !== "archived" && stateDigest(here) === digest;
}

export async function writeArrivals(
  ctx: WriteContext,
  job: BoardImport,
  arrivals: Arrival[],
  known: Map<string, Card>,
): Promise<void> {
  const batch = await Batch.begin(ctx);
  await dropTakenKeys(ctx, job, arrivals);
  for (const arrival of arrivals) {
    const { draft, rows } = arrival;
    const { card, sourceId } = draft;
    const here = known.get(card.id);
    const origin = { boardSlug: job.slug, sourceId };
    if (!here) {
      addCard(batch, arrival);
      batch.add("ImportedCard", {
        ...origin,
        cardId: card.id,
        digest: stateDigest(card),
        rows: importedCardJson.rows.write(rows),
      });
      continue;
    }
    const digest = await updateCard(batch, arrival, here);
    const data = { digest, rows: importedCardJson.rows.write(rows) };
    await ctx.db.importedCard.update({ where: { boardSlug_sourceId: origin }, data, select: { cardId: true } });
  }
  await batch.insert();
}

function addCard(batch: Batch, arrival: Arrival): void {
  const { draft, rows } = arrival;
  const { card, events, wasRunning } = draft;
  const trail = statusTrail(events, wasRunning ? "running" : card.status);
  const handoffId = addHistory(batch, arrival, trail) ?? handoffIfNeeded(batch, arrival);
  if (wasRunning) {
    const runId = rows[draft.runs.findLast((run) => run.endedAt === null)?.key ?? ""];
    addEvent(batch, draft, { kind: "reclaimed", status: card.status, payload: { reason: CUT_SHORT }, runId });
  } else if (events.length === 0) {
    addEvent(batch, draft, { ...imported(card.status), createdAt: card.updatedAt });
  }
  const moved = events[trail.findLastIndex(Boolean)]?.createdAt ?? card.updatedAt;
  const statusSince = wasRunning ? batch.ctx.now : moved;
  batch.add("Card", { ...card, handoffId, statusSince });
  addAttention(batch, draft, statusSince);
}

/** Returns the digest of the source's state that the card here stands on. */
async function updateCard(batch: Batch, arrival: Arrival, here: Card): Promise<string> {
  const { ctx } = batch;
  const { draft, rows, digest = "" } = arrival;
  const { card } = draft;
  let handoffId: number | null = null;
  // A run that was open at the last import may have ended since.
  for (const run of draft.runs.filter(({ key, endedAt }) => rows[key] && endedAt)) {
    const where = { id: rows[run.key], error: CUT_SHORT };
    const { count } = await ctx.db.run.updateMany({ where, data: runColumns(run, ctx.now) });
    if (count > 0 && handsOff(run)) handoffId = addHandoff(batch, arrival, run);
  }
  handoffId = addHistory(batch, arrival, []) ?? handoffId;
  if (!mayFollow(here, digest) || (digest === stateDigest(card) && handoffId === null)) return digest;

  // Only its parents here take a card out of todo.
  const status = here.status === "todo" && card.status === "ready" ? "todo" : card.status;
  const moves = here.status !== status;
  if (moves) {
    // Muster's history leaves a hold, or done, only by a named move.
    const held = here.status === "blocked" || here.status === "triage";
    const kind = card.status === "archived" ? "archived" : held ? "unblocked" : here.status === "done" && "reopened";
    addEvent(batch, draft, { ...imported(card.status), ...(kind && { kind }) });
  }
  const { title, body, assignee, priority, result, queue, implementer, reviewer, failures, lastError } = card;
  const { holdKind, holdReason, holdClearer, breaker, startedAt, completedAt } = card;
  await ctx.db.card.update({
    where: { id: card.id },
    data: {
      ...{ status, title, body, assignee, priority, result, queue, implementer, reviewer, failures, lastError },
      ...{ holdKind, holdReason, holdClearer, breaker, startedAt, completedAt, ...UNFLAGGED },
      handoffId: handoffId ?? here.handoffId ?? handoffIfNeeded(batch, arrival),
      updatedAt: ctx.now,
      ...(moves && { statusSince: ctx.now, wakeAt: null }),
    },
    select: { id: true },
  });
  await resolveAttention(ctx, card.id);
  addAttention(batch, { ...draft, card: { ...card, status } }, ctx.now);
  return stateDigest(card);
}

function imported(status: Status): Parameters<typeof addEvent>[2] {
  return { kind: "imported", status, payload: { from: HERMES, status } } satisfies NewEvent;
}

function handoffIfNeeded(batch: Batch, arrival: Arrival): number | null {
  const { status, queue } = arrival.draft.card;
  return status === "done" || queue === "review" ? addHandoff(batch, arrival, undefined) : null;
}

/** Not through `openAttention`: the inbox shows these, but a whole backlog is not sent to anyone's phone. */
function addAttention(batch: Batch, { card }: Draft, createdAt: Date): void {
  const need = needOf({ ...card, ...UNFLAGGED, requesterId: null } as Card);
  if (!need) return;
  const { id, boardSlug, title } = card;
  const { kind, role, detail = null } = need;
  batch.add("Attention", { boardSlug, cardId: id, openKey: id, kind, role, title, detail, createdAt });
}

/** Hermes lets two cards share an idempotency key. The first keeps it. */
async function dropTakenKeys(ctx: WriteContext, job: BoardImport, arrivals: Arrival[]): Promise<void> {
  const cards = arrivals.filter(({ digest }) => digest === undefined).map(({ draft }) => draft.card);
  const holders = await ctx.db.card.findMany({
    where: { boardSlug: job.slug, idempotencyKey: { in: cards.flatMap((card) => card.idempotencyKey ?? []) } },
    select: { id: true, idempotencyKey: true },
  });
  const taken = new Map(holders.map(({ id, idempotencyKey }) => [idempotencyKey, id]));
  for (const card of cards) {
    if (!card.idempotencyKey) continue;
    const holder = taken.get(card.idempotencyKey);
    if (holder) {
      job.notes.about(job.slug, card.id)("left_out", `Its idempotency key, which ${holder} has too.`);
      card.idempotencyKey = null;
    } else taken.set(card.idempotencyKey, card.id);
  }
}
