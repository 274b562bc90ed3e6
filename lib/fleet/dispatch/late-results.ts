import { extname } from "node:path";
import { z } from "zod";
import { addComment, loadCard, noteOnCard } from "@/lib/cards";
import { attachmentName, discardBlob, NAME_BYTES, receiveUpload, storeAttachment } from "@/lib/cards/attachments";
import * as field from "@/lib/model/fields";
import { clip } from "@/lib/model/format";
import { LIMITS } from "@/lib/model/limits";
import { inReadTransaction, type WriteContext, write } from "@/lib/platform/context";
import type { Attachment, Run } from "@/lib/platform/db";
import { sendUnlessSecret } from "@/lib/platform/system/secret-scan";
import { redactorForRun } from "@/lib/runs";
import { loadHostRun } from "./ownership";

/** At three bytes a character, two of these still fit in a comment. The event has the whole. */
const QUOTED_CHARACTERS = 40_000;
const EXTENSION_CHARACTERS = 16;

interface LateResult {
  /** Why the result was not applied. */
  reason: string;
  summary?: string | null;
  result?: string | null;
  metadata?: field.Metadata | null;
  attachments: Attachment[];
}

export const storeLateFile = write({
  summary: "Store an artifact of a hand-off that came too late",
  route: "POST /runners/runs/{run_id}/late-files",
  access: ["supervise"],
  upload: true,
  input: z.strictObject({ run_id: field.rowId, filename: attachmentName }),
  output: z.object({ attachment_id: z.int() }),
  async prepare(ctx, { run_id }) {
    const redactor = await inReadTransaction(ctx, async (reading) =>
      redactorForRun(reading, (await loadHostRun(reading, run_id)).run.id),
    );
    if (!ctx.upload) return receiveUpload(ctx);
    return sendUnlessSecret(redactor, ctx.upload, (upload) => receiveUpload({ ...ctx, upload }));
  },
  cleanUp: discardBlob,
  fingerprint: (blob) => blob.sha256,
  async run(ctx, { run_id: runId, filename: declared }, blob) {
    const { run, card } = await loadHostRun(ctx, runId);
    const filename = lateName(runId, declared);
    const same = await ctx.db.attachment.findFirst({
      where: { cardId: card.id, filename, sha256: blob.sha256, removedAt: null },
    });
    return { attachment_id: (same ?? (await storeAttachment(asLane(ctx, run), card, blob, { filename, runId }))).id };
  },
});

/**
 * Renames a late artifact, so that it never stands in for a later hand-off's file. A clipped name keeps its extension.
 */
function lateName(runId: number, declared: string): string {
  const extension = extname(declared).length <= EXTENSION_CHARACTERS ? extname(declared) : "";
  const stem = [...`late-${runId}-${declared.slice(0, declared.length - extension.length)}`];
  while (Buffer.byteLength(stem.join("") + extension) > NAME_BYTES) stem.pop();
  return stem.join("") + extension;
}

export const keepLateResult = write({
  summary: "Keep a hand-off that could not be applied. It moves nothing",
  route: "POST /runners/runs/{run_id}/late-result",
  access: ["supervise"],
  input: z.strictObject({
    run_id: field.rowId,
    reason: z.string().max(4000),
    summary: field.note.nullish(),
    result: field.note.nullish(),
    metadata: field.metadata.nullish(),
    attachment_ids: z.array(field.rowId).max(LIMITS.artifacts),
  }),
  output: z.object({}),
  async run(ctx, { run_id, attachment_ids: ids, ...late }) {
    const { run, card } = await loadHostRun(ctx, run_id);
    const attachments = await ctx.db.attachment.findMany({ where: { id: { in: ids }, cardId: card.id } });
    await recordLateResult(ctx, run, { ...(await redactorForRun(ctx, run_id)).value(late), attachments });
    return {};
  },
});

/**
 * Records a late result as a comment, which people and the card's next worker see, and as an event that holds all of
 * it.
 */
export async function recordLateResult(ctx: WriteContext, run: Run, late: LateResult): Promise<void> {
  const { reason, summary = null, result = null, metadata = null, attachments } = late;
  const card = await loadCard(ctx, { id: run.cardId ?? "" });
  const files = attachments.map(({ id, filename }) => ({ attachment_id: id, filename }));
  const payload = { host: run.host, reason, summary, result, metadata, artifacts: files };
  await noteOnCard(asLane(ctx, run), card, { event: "late_result", payload, runId: run.id });
  const paragraphs = [
    `This hand-off of run ${run.id} on ${run.host} was not applied, and has not been checked. ${reason}`,
    ...[...new Set([summary, result])].map((text) => text && clip(text, QUOTED_CHARACTERS)),
    files.length > 0 && `Its files are attached, as late-${run.id}-…`,
  ];
  const body = paragraphs.filter(Boolean).join("\n\n");
  await addComment(asLane(ctx, run), card, { body, authorLabel: "late result" });
}

function asLane(ctx: WriteContext, run: Run): WriteContext {
  return { ...ctx, actor: { ...ctx.actor, kind: "run", name: run.claimedBy, key: run.claimedByKey } };
}
