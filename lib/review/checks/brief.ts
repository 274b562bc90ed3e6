import { closeSync, openSync, readSync } from "node:fs";
import { blobPath } from "@/lib/cards/attachments";
import { decodeLossily, decodeText } from "@/lib/model/decode";
import { isRefusal } from "@/lib/model/errors";
import type { Pending } from "@/lib/model/handoffs";
import { cardJson } from "@/lib/model/json-columns";
import type { Context } from "@/lib/platform/context";
import type { Attachment } from "@/lib/platform/db";
import type { JudgeBrief } from "@/lib/review/judge";
import { toArtifactView } from "@/lib/runs";
import { evidenceOf, type Subject, submissionOf } from "./pending";

const ARTIFACT_BYTES = 64 * 1024;

export async function briefFor(ctx: Context, { run, card }: Subject, pending: Pending): Promise<JudgeBrief> {
  const { kind, summary, result, metadata } = submissionOf(run);
  const { artifacts } = await evidenceOf(ctx, pending);
  const diffId = pending.changes?.diff_id;
  const diff = diffId ? await ctx.db.attachment.findUnique({ where: { id: diffId } }) : null;
  const sentBack = await ctx.db.comment.findFirst({
    where: { cardId: card.id, move: "request_changes", deletedAt: null },
    orderBy: { id: "desc" },
  });
  return {
    title: card.title,
    body: card.body,
    contract: cardJson.goal.read(card),
    requestedChanges: sentBack?.body ?? null,
    claimsDone: kind !== "progress",
    summary: kind === "progress" ? null : [...new Set([summary, result])].filter(Boolean).join("\n\n") || null,
    metadata,
    reply: pending.reply,
    checks: pending.checks,
    changes: pending.changes ?? null,
    diff: diff && decodeLossily(startOf(ctx, diff, diff.size)),
    artifacts: artifacts.map((file) => ({ ...toArtifactView(file), text: textOf(ctx, file) })),
    processes: pending.processes.map(({ pid, command }) => ({ pid, command })),
    now: ctx.now,
  };
}

function textOf(ctx: Context, file: Attachment): string {
  try {
    return decodeText(startOf(ctx, file, ARTIFACT_BYTES), "It", { partial: file.size > ARTIFACT_BYTES });
  } catch (error) {
    if (!isRefusal(error)) throw error;
    return `[Not shown. ${error.message}]`;
  }
}

function startOf(ctx: Context, file: Attachment, maxBytes: number): Buffer {
  if (file.removedAt) return Buffer.from("[Not shown. The file has been removed.]");
  const bytes = Buffer.alloc(Math.min(file.size, maxBytes));
  const descriptor = openSync(blobPath(ctx.app.home, file.sha256), "r");
  try {
    readSync(descriptor, bytes);
  } finally {
    closeSync(descriptor);
  }
  return bytes;
}
