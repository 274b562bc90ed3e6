import { setImmediate as breathe } from "node:timers/promises";
import { discardBlob } from "@/lib/cards/attachments";
import { messageOf, Refusal } from "@/lib/model/errors";
import { importedCardJson } from "@/lib/model/json-columns";
import { type Context, inReadTransaction, inWriteTransaction } from "@/lib/platform/context";
import type { Card } from "@/lib/platform/db";
import { type Draft, draftCard, stateDigest } from "./draft";
import { carryLog, type FoundFile, findAttachment, findLogs, noteScratch } from "./files";
import type { BoardImport } from "./session";
import { PARTS } from "./source";
import { HERMES } from "./values";
import { type Arrival, mayFollow, writeArrivals } from "./write";

const BATCH_CARDS = 250;
const BATCH_ROWS = 4000;

type Origin = { digest: string; rows: string };

/** Each card commits with all its history, so an interrupted import leaves whole cards, and resumes. */
export async function carryCards(job: BoardImport): Promise<void> {
  const logs = findLogs(job);
  for (const drafts of batchesOf(job, logs)) {
    const { origins, cards } = await inReadTransaction(job, (ctx) => loadKnown(ctx, job, drafts));
    const arrivals: Arrival[] = [];
    try {
      for (const draft of drafts) {
        arrivals.push(await plan(job, draft, origins.get(draft.sourceId), cards.get(draft.card.id)));
      }
      const fresh = arrivals.filter((arrival) => arrival.hasNews);
      if (!job.dryRun && fresh.length > 0) {
        await inWriteTransaction(job, async (ctx) => {
          const now = await loadKnown(ctx, job, drafts);
          if (now.cards.size !== cards.size || JSON.stringify([...now.origins]) !== JSON.stringify([...origins])) {
            throw new Refusal("conflict", `Another import is writing to "${job.slug}". Run this one again after it.`);
          }
          await writeArrivals(ctx, job, fresh, now.cards);
        });
      }
    } finally {
      for (const { blob } of arrivals.flatMap(({ files }) => files)) if (blob) discardBlob(blob);
    }
    await carryLogs(job, arrivals, logs);
    await breathe();
  }
}

function* batchesOf(job: BoardImport, logs: Map<string, string[]>): Generator<Draft[]> {
  let batch: Draft[] = [];
  let rows = 0;
  for (const id of job.source.ids) {
    const draft = draftCard(job, id);
    if (logs.has(id) && draft.runs.length === 0) draft.runs.push(runForLog(draft));
    batch.push(draft);
    rows += PARTS.reduce((sum, part) => sum + draft[part].length, (draft.card.body?.length ?? 0) / 1000);
    if (batch.length < BATCH_CARDS && rows < BATCH_ROWS) continue;
    yield batch;
    batch = [];
    rows = 0;
  }
  if (batch.length > 0) yield batch;
}

const LOG_RUN = "log";

/** A log belongs to a run, and Hermes' oldest files have none. */
function runForLog({ card }: Draft): Draft["runs"][number] {
  const at = card.startedAt ?? card.createdAt;
  const unknown = { outcome: null, summary: null, error: null, metadata: null, lastHeartbeatAt: null };
  return { key: LOG_RUN, lane: card.assignee, status: "released", startedAt: at, endedAt: at, ...unknown };
}

async function loadKnown(
  { db }: Context,
  { slug }: BoardImport,
  drafts: Draft[],
): Promise<{ origins: Map<string, Origin>; cards: Map<string, Card> }> {
  const where = { boardSlug: slug, sourceId: { in: drafts.map(({ sourceId }) => sourceId) } };
  const origins = await db.importedCard.findMany({ where, orderBy: { sourceId: "asc" } });
  const cards = await db.card.findMany({ where: { id: { in: origins.map(({ cardId }) => cardId) } } });
  return {
    origins: new Map(origins.map((origin) => [origin.sourceId, origin])),
    cards: new Map(cards.map((card) => [card.id, card])),
  };
}

async function plan(job: BoardImport, draft: Draft, origin?: Origin, here?: Card): Promise<Arrival> {
  const { counts } = job;
  const note = job.notes.about(job.slug, draft.card.id);
  const rows = origin ? importedCardJson.rows.read(origin) : {};
  const changed = origin !== undefined && origin.digest !== stateDigest(draft.card);
  const follows = changed && here !== undefined && mayFollow(here, origin.digest);
  if (!origin || follows) for (const one of draft.notes) note(...one);
  if (!origin) noteScratch(job, draft);
  if (follows) note("changed", `It has changed in Hermes since the last import, and is now ${draft.card.status}.`);
  else if (changed && here && stateDigest(here) !== stateDigest(draft.card)) {
    const sides = `${draft.card.status} in Hermes and ${here.status} here`;
    note("check", `It has changed on both sides since the last import (${sides}). Muster's state is kept.`);
  }

  const files: FoundFile[] = [];
  for (const file of draft.attachments.filter(({ key }) => !rows[key])) {
    const found = await findAttachment(job, draft, file);
    if (found) files.push(found);
  }
  let hasNews = !origin || follows;
  counts.cards[origin ? "already" : "added"]++;
  for (const part of PARTS) {
    const own = draft[part].filter(({ key }) => key !== LOG_RUN);
    const already = own.filter(({ key }) => rows[key]).length;
    const added = part === "attachments" ? files.length : own.length - already;
    counts[part].already += already;
    counts[part].added += added;
    hasNews ||= added > 0;
  }
  hasNews ||= draft.runs.some(({ key }) => !rows[key]);
  return { draft, rows, files, digest: origin?.digest, hasNews };
}

async function carryLogs(job: BoardImport, arrivals: Arrival[], logs: Map<string, string[]>): Promise<void> {
  const runIds: number[] = [];
  for (const { draft, rows } of arrivals) {
    const paths = logs.get(draft.sourceId);
    if (!paths) continue;
    const runId = rows[draft.runs.at(-1)?.key ?? LOG_RUN];
    job.counts.logs.source++;
    try {
      job.counts.logs[(await carryLog(job, paths, runId)) ? "added" : "already"]++;
      if (runId) runIds.push(runId);
    } catch (error) {
      job.notes.about(job.slug, draft.card.id)("left_out", `Its log: ${messageOf(error)}.`);
    }
  }
  if (job.dryRun || runIds.length === 0) return;
  // Only a run with a host is taken to have a log.
  await inWriteTransaction(job, ({ db }) =>
    db.run.updateMany({ where: { id: { in: runIds }, host: null }, data: { host: HERMES } }),
  );
}
