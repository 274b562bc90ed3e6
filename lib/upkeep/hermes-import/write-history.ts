import mime from "mime";
import { attachmentFields, attachmentName, keepBlob } from "@/lib/cards/attachments";
import { eventJson, handoffJson, runJson } from "@/lib/model/json-columns";
import type { Status } from "@/lib/model/statuses";
import type { ArtifactView } from "@/lib/model/views/history";
import type { BulkRows } from "@/lib/platform/db";
import { handoffHash } from "@/lib/runs";
import type { Batch } from "./batch";
import type { Draft } from "./draft";
import type { FoundFile } from "./files";
import type { PastRun } from "./history";
import { HERMES, keyOf, type Mapping } from "./values";

export interface Carried {
  draft: Draft;
  /** The id here of each row that has been carried, by its key. Writing adds to it. */
  rows: Record<string, number>;
  /** The attachments that are new, and were found. */
  files: FoundFile[];
}

export const CUT_SHORT = "It was running in Hermes when its board was imported";

/** Adds the rows that are new. Returns the id of the newest hand-off among them. */
export function addHistory(batch: Batch, carried: Carried, trail: (Status | null)[]): number | null {
  const { draft, rows } = carried;
  const { id: cardId, boardSlug } = draft.card;
  const artifacts = addFiles(batch, carried);
  let handoffId: number | null = null;
  for (const run of draft.runs.filter(({ key }) => !rows[key])) {
    const by = run.lane ?? HERMES;
    const row = { cardId, boardSlug, claimedBy: by, claimedByKey: keyOf(by), ...runColumns(run, batch.ctx.now) };
    rows[run.key] = batch.number("Run", row);
    if (handsOff(run)) handoffId = addHandoff(batch, carried, run, artifacts);
  }
  for (const { key, ...comment } of draft.comments) {
    rows[key] ??= batch.number("Comment", { ...comment, cardId, authorKind: HERMES });
  }
  for (const [index, { key, runKey, ...event }] of draft.events.entries()) {
    if (rows[key]) continue;
    const runId = rows[runKey ?? ""] ?? null;
    const renumbered = runId && event.payload?.run_id ? { ...event.payload, run_id: runId } : event.payload;
    rows[key] = addEvent(batch, draft, { ...event, payload: renumbered, runId, status: trail[index] ?? null });
  }
  return handoffId;
}

interface NewEvent {
  kind: string;
  status: Status | null;
  payload: Mapping | null;
  runId?: number | null;
  actor?: string;
  createdAt?: Date;
}

/** Not through `appendEvent`, which would tell subscribers of what happened long ago. */
export function addEvent(batch: Batch, { card }: Draft, event: NewEvent): number {
  const { app, actor: importer, now } = batch.ctx;
  const { kind, status, runId = null, actor = importer.name, createdAt = now } = event;
  const payload = eventJson.payload.write(app.redactor.value(event.payload));
  const place = { boardSlug: card.boardSlug, cardId: card.id };
  return batch.number("Event", { ...place, runId, kind, status, actor, createdAt, payload });
}

type RunColumns = Omit<BulkRows["Run"], "boardSlug" | "claimedBy" | "claimedByKey">;

/** An open run is closed. No process id is carried, so none can ever be signalled. */
export function runColumns({ key: _key, ...run }: PastRun, now: Date): RunColumns {
  const endedAt = run.endedAt ?? now;
  const cutShort = run.endedAt === null && { status: "reclaimed", outcome: "reclaimed", error: CUT_SHORT };
  return { ...run, ...cutShort, metadata: runJson.metadata.write(run.metadata), endedAt, releasedAt: endedAt };
}

export function handsOff({ outcome }: PastRun): boolean {
  return outcome === "completed" || outcome === "review_requested";
}

/** What a reviewer reads and children start from. With no run to go by, it is the card's result. */
export function addHandoff(
  batch: Batch,
  { draft: { card }, rows }: Carried,
  run: PastRun | undefined,
  files: ArtifactView[] = [],
): number {
  const completes = run ? run.outcome === "completed" : card.status === "done";
  const result = completes ? card.result : null;
  const declared = declaredBy(run);
  const artifacts = files.filter(({ filename }) => declared.includes(filename));
  const content = { summary: run?.summary ?? result, result, metadata: run?.metadata ?? null };
  const by = run?.lane ?? card.implementer ?? card.assignee ?? HERMES;
  return batch.number("Handoff", {
    ...content,
    cardId: card.id,
    runId: rows[run?.key ?? ""] ?? null,
    kind: completes ? "complete" : "review",
    hash: handoffHash([card.id, run?.key ?? null], { ...content, artifacts, checks: [], changes: null }),
    submittedBy: by,
    submittedByKey: keyOf(by),
    createdAt: run?.endedAt ?? card.completedAt ?? card.updatedAt,
    metadata: handoffJson.metadata.write(content.metadata),
    artifacts: handoffJson.artifacts.write(artifacts),
    checks: handoffJson.checks.write([]),
  });
}

function declaredBy(run: PastRun | undefined): unknown[] {
  const paths = run?.metadata?.artifacts;
  return Array.isArray(paths) ? paths.map((path) => attachmentName.safeParse(path).data) : [];
}

function addFiles(batch: Batch, { draft, rows, files }: Carried): ArtifactView[] {
  const declared = draft.runs.filter(handsOff).flatMap(declaredBy);
  return files.flatMap(({ key, blob, filename, uploadedBy, createdAt, ...file }) => {
    if (!blob) return [];
    keepBlob(batch.ctx.app.home, blob);
    const stated = attachmentFields.shape.content_type.safeParse(file.contentType).data;
    const contentType = stated ?? mime.getType(filename) ?? "application/octet-stream";
    const content = { filename, size: blob.size, sha256: blob.sha256 };
    const uploader = { uploadedBy, uploaderKey: keyOf(uploadedBy), createdAt };
    const artifact = declared.includes(filename);
    const id = batch.number("Attachment", { cardId: draft.card.id, ...content, ...uploader, contentType, artifact });
    rows[key] = id;
    return [{ attachment_id: id, content_type: contentType, ...content }];
  });
}
