// Attachments, artifacts and stored diffs. They are stored by their hash, so one file may serve many rows.
import { isUtf8 } from "node:buffer";
import { rmSync } from "node:fs";
import { readFile } from "node:fs/promises";
import type { CardRow } from "@/lib/cards";
import { blobPath, discardBlob, keepBlob, stageBlob } from "@/lib/cards/attachments";
import { handoffJson, runJson } from "@/lib/model/json-columns";
import { type Context, inReadTransaction, inWriteTransaction, type TaskContext } from "@/lib/platform/context";
import { type Attachment, overwriteRows } from "@/lib/platform/db";
import { isUnderReview, sendBack } from "@/lib/review";
import { barCommits, nameCommits } from "./commits";
import type { Findings } from "./findings";
import { BLANK, type Needle } from "./needle";
import { noteErasure } from "./rows";

const SENT_BACK =
  "An admin erased something from this hand-off's files or diff, so they are no longer what was checked. Make sure that " +
  "no file or commit holds a secret, and hand the card off again.";

/** A text file keeps all but the text. Null for any other file, which cannot be changed without breaking it. */
async function blanked(path: string, needle: Needle): Promise<Buffer | null> {
  const bytes = await readFile(path);
  if (!isUtf8(bytes) || bytes.includes(0)) return null;
  for (const [start, end] of needle.find(bytes).flat()) bytes.fill(BLANK, start, end);
  return bytes;
}

function attachmentsOf({ db }: Context, sha256: string): Promise<Attachment[]> {
  return db.direct.all("Attachment", { sha256, erasedAt: null });
}

/** The cards that a reviewer or a judge is deciding on by one of these files. A diff would no longer show what lands. */
async function inReviewWith(ctx: Context, files: Attachment[]): Promise<CardRow[]> {
  const cards = await ctx.db.direct.all("Card", {
    id: files.map(({ cardId }) => cardId),
    status: ["review", "running"],
  });
  const affected: CardRow[] = [];
  for (const card of cards as CardRow[]) {
    const ids = await evidenceIds(ctx, card);
    if (!files.some(({ id }) => ids.includes(id))) continue;
    // A card has no implementer until its first review.
    affected.push(isUnderReview(card) ? card : { ...card, implementer: card.assignee });
  }
  return affected;
}

async function evidenceIds({ db }: Context, card: CardRow): Promise<unknown[]> {
  if (!isUnderReview(card)) {
    const pending = runJson.evidence.read(await db.direct.one("Run", { id: card.currentRunId ?? -1 }));
    return [...(pending?.artifactIds ?? []), pending?.changes?.diff_id];
  }
  const handoff = await db.direct.one("Handoff", { id: card.handoffId ?? -1 });
  const artifacts = handoff ? handoffJson.artifacts.read(handoff) : [];
  return [...artifacts.map(({ attachment_id }) => attachment_id), handoffJson.changes.read(handoff)?.diff_id];
}

/** With no needle, the file goes whole. */
export async function describeFile(
  scope: TaskContext,
  sha256: string,
  needle: Needle | null,
  findings: Findings,
): Promise<void> {
  const goesWhole = needle === null || (await blanked(blobPath(scope.app.home, sha256), needle)) === null;
  await inReadTransaction(scope, async (ctx) => {
    const files = await attachmentsOf(ctx, sha256);
    const parcels = await ctx.db.direct.all("Parcel", { sha256 });
    for (const { cardId, commit } of parcels) findings.remains.add(`The stored commit ${commit} of ${cardId}.`);
    if (files.length + parcels.length === 0 && needle) findings.add("Stored files that no card has");
    for (const { id, cardId, filename, removedAt } of files) {
      findings.add("Attachments, artifacts and diffs", cardId);
      const name = needle ? needle.replaceText(filename) : filename;
      if (goesWhole && !removedAt) findings.effects.add(`Attachment ${id} (${name}) of ${cardId} is deleted.`);
    }
    for (const file of files) await nameCommits(ctx, { cardId: file.cardId, file }, findings);
    for (const { id } of await inReviewWith(ctx, files)) {
      findings.effects.add(`${id} goes back to its maker, since its evidence changes.`);
    }
  });
}

/** The new file comes first, then the rows, and the old file goes last. After a crash it is found again, with no row. */
export async function eraseFile(
  scope: TaskContext,
  sha256: string,
  needle: Needle | null,
  told: Set<string>,
): Promise<void> {
  const { home } = scope.app;
  const rest = needle && (await blanked(blobPath(home, sha256), needle));
  const blob = rest && (await stageBlob(home, [rest], { bytes: rest.length, of: "file" }));
  await inWriteTransaction(scope, async (ctx) => {
    const files = await attachmentsOf(ctx, sha256);
    if (blob && files.some(({ removedAt }) => !removedAt)) keepBlob(home, blob);
    for (const file of files) await barCommits(ctx, { cardId: file.cardId, file });
    for (const card of await inReviewWith(ctx, files)) {
      await sendBack(ctx, card, "request_changes", { reason: SENT_BACK, isWorker: false });
    }
    for (const { id, cardId, removedAt } of files) {
      const changes =
        blob && !removedAt ? { sha256: blob.sha256 } : { removedAt: removedAt ?? ctx.now, erasedAt: ctx.now };
      await ctx.db.direct.update("Attachment", { id }, changes);
      await noteErasure(ctx, cardId, told);
    }
    if (!blob) return;
    const handoffs = await ctx.db.direct.all("Handoff", { cardId: files.map(({ cardId }) => cardId) }, [
      "id",
      "artifacts",
    ]);
    const renamed = handoffs
      .filter(({ artifacts }) => artifacts.includes(sha256))
      .map(({ id, artifacts }) => ({ place: id, values: { artifacts: artifacts.replaceAll(sha256, blob.sha256) } }));
    await overwriteRows(ctx.db, "Handoff", renamed);
  }).finally(() => blob && discardBlob(blob));
  // Under the write lock, as files are stored under it: the same one may just have been attached again.
  await inWriteTransaction(scope, async (ctx) => {
    const isNamed = (await attachmentsOf(ctx, sha256)).length > 0 || (await ctx.db.direct.has("Parcel", { sha256 }));
    if (!isNamed) rmSync(blobPath(home, sha256), { force: true });
  });
}

/** Files that were sent ahead of a card that has not come. */
export async function dropUploads(scope: TaskContext, ids: number[]): Promise<void> {
  if (ids.length === 0) return;
  await inWriteTransaction(scope, async ({ db, app }) => {
    await db.upload.deleteMany({ where: { id: { in: ids } } });
    for (const id of ids) rmSync(app.home.path("uploads", String(id)), { force: true });
  });
}
