import { basename } from "node:path";
import { z } from "zod";
import { type CardRow, moveCard, needsReview, type RunEnding, recordInstantRun, releaseChildren } from "@/lib/cards";
import type { Context, WriteContext } from "@/lib/core";
import type { Attachment, Board, Handoff } from "@/lib/db";
import * as field from "@/lib/model/fields";
import { firstLine } from "@/lib/model/format";
import { canonicalJson, fromJson, toJson } from "@/lib/model/json";
import { LIMITS } from "@/lib/model/limits";
import { epoch } from "@/lib/model/time";
import type { ArtifactView, ChangesView, CheckView, HandoffView } from "@/lib/model/views/history";
import { sha256 } from "@/lib/system/random";
import { applyFailingVerdict, verdictOf } from "./verdict";

export const handoffFields = z.strictObject({
  summary: field.note.nullish().describe("What was done; the card's children start with it"),
  result: field.note.nullish(),
  metadata: field.metadata.nullish(),
  artifacts: z
    .array(field.path)
    .max(LIMITS.artifacts)
    .default([])
    .describe("Files in the workspace, or names of the card's attachments. metadata.artifacts counts too"),
  created_cards: z
    .array(field.cardId)
    .max(LIMITS.batchCards)
    .default([])
    .describe("Cards made on the way; each is verified"),
});

/** What a worker hands in, before it is frozen and checked. */
export interface Submission {
  kind: "complete" | "review";
  summary: string | null;
  result: string | null;
  metadata: field.Metadata | null;
  artifacts: string[];
  reviewer: string | null;
  by: { name: string; key: string };
}

export interface Evidence {
  artifacts: Attachment[];
  checks: CheckView[];
  changes?: ChangesView;
}

/** Records a hand-off that has passed its checks, ends the run, and moves the card to review or done. */
export async function applyHandoff(
  outer: WriteContext,
  card: CardRow,
  board: Board,
  submission: Submission,
  evidence: Evidence,
): Promise<CardRow> {
  const ctx = { ...outer, actor: { ...outer.actor, ...submission.by } };
  const { result, metadata } = submission;
  const summary = submission.summary ?? result;
  const to = submission.kind === "review" || needsReview(card, board) ? "review" : "done";
  const failed = submission.kind === "complete" && verdictOf(metadata) === "fail";
  const ending: RunEnding = {
    outcome: failed ? "blocked" : to === "done" ? "completed" : "review_requested",
    summary,
    metadata,
  };
  const runId = card.currentRunId ?? (await recordInstantRun(ctx, card, to, ending));
  const artifacts = evidence.artifacts.map(toArtifactView);
  const changes = evidence.changes ?? null;
  const kept = [...evidence.artifacts.map(({ id }) => id), ...(changes?.diff_id ? [changes.diff_id] : [])];
  if (kept.length > 0)
    await ctx.db.attachment.updateMany({ where: { id: { in: kept }, cardId: card.id }, data: { artifact: true } });
  const content = { summary, result, metadata, artifacts, checks: evidence.checks, changes };
  const handoff = await recordHandoff(ctx, { cardId: card.id, runId, kind: submission.kind }, content);
  if (failed) {
    return applyFailingVerdict(ctx, card, {
      findings: summary || "No findings were given",
      runId,
      ending,
      handoffId: handoff.id,
    });
  }
  const set = { handoffId: handoff.id, result, failures: 0, lastError: null };
  const told = { summary: summary && firstLine(summary, 400), hash: handoff.hash };

  if (to === "review") {
    const reviewer = submission.reviewer ?? card.reviewer;
    return moveCard(ctx, card, {
      move: "request_review",
      to,
      event: "review_requested",
      payload: { ...told, implementer: card.assignee, reviewer },
      runId,
      ending,
      set: { ...set, queue: "review", implementer: card.assignee, reviewer, assignee: reviewer ?? card.assignee },
    });
  }
  const done = await moveCard(ctx, card, {
    move: "complete",
    to,
    event: "completed",
    payload: { result_len: result?.length ?? 0, ...told, artifacts: artifacts.map(({ filename }) => filename) },
    runId,
    ending,
    set: { ...set, completedAt: ctx.now },
  });
  await releaseChildren(ctx, card.id);
  return done;
}

type HandoffContent = Pick<HandoffView, "summary" | "result" | "metadata" | "artifacts" | "checks" | "changes">;

export function recordHandoff(
  ctx: WriteContext,
  place: Pick<Handoff, "cardId" | "runId" | "kind">,
  { summary, result, metadata, artifacts, checks, changes }: HandoffContent,
): Promise<Pick<Handoff, "id" | "hash">> {
  const files = artifacts.map((artifact) => [artifact.filename, artifact.sha256]);
  return ctx.db.handoff.create({
    data: {
      ...place,
      hash: sha256(canonicalJson({ summary, result, metadata, files, commit: changes?.commit })),
      submittedBy: ctx.actor.name,
      submittedByKey: ctx.actor.key,
      createdAt: ctx.now,
      summary,
      result,
      metadata: toJson(metadata),
      artifacts: JSON.stringify(artifacts),
      checks: JSON.stringify(checks),
      changes: toJson(changes),
    },
    select: { id: true, hash: true },
  });
}

/** The card's newest attachment with a declared artifact's file name. Given a run, only one that it attached. */
export function attachmentNamed(
  ctx: Context,
  cardId: string,
  declared: string,
  runId?: number,
): Promise<Attachment | null> {
  return ctx.db.attachment.findFirst({
    where: { cardId, runId, filename: basename(declared), removedAt: null },
    orderBy: { id: "desc" },
  });
}

function toArtifactView({ id, filename, contentType, size, sha256 }: Attachment): ArtifactView {
  return { attachment_id: id, filename, content_type: contentType, size, sha256 };
}

export function toHandoffView(handoff: Handoff): HandoffView {
  return {
    id: handoff.id,
    run_id: handoff.runId,
    kind: handoff.kind,
    accepted: handoff.accepted,
    hash: handoff.hash,
    submitted_by: handoff.submittedBy,
    created_at: epoch(handoff.createdAt),
    summary: handoff.summary,
    result: handoff.result,
    metadata: fromJson(handoff.metadata),
    artifacts: fromJson(handoff.artifacts),
    checks: fromJson(handoff.checks),
    changes: fromJson(handoff.changes),
  };
}
