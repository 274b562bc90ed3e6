import { z } from "zod";
import { type CardRow, moveCard, needsReview, type RunEnding, recordInstantRun, releaseChildren } from "@/lib/cards";
import { pendingPatches } from "@/lib/learning/patches";
import { recordOutcome } from "@/lib/learning/skills";
import { isUnjudged, withMissingJudge } from "@/lib/model/checks";
import * as field from "@/lib/model/fields";
import { firstLine } from "@/lib/model/format";
import type { Submission } from "@/lib/model/handoffs";
import { cardJson } from "@/lib/model/json-columns";
import { LIMITS } from "@/lib/model/limits";
import { ownFileCount } from "@/lib/model/repositories";
import { verdictOf } from "@/lib/model/verdicts";
import type { ChangesView, CheckView } from "@/lib/model/views/history";
import type { WriteContext } from "@/lib/platform/context";
import type { Attachment, Board, Handoff } from "@/lib/platform/db";
import { recordHandoff, toArtifactView } from "./handoff-record";
import { applyFailingVerdict } from "./verdict";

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
  found: Evidence,
): Promise<CardRow> {
  const checks = card.goalMode ? withMissingJudge(found.checks, cardJson.goal.read(card)) : found.checks;
  const evidence = { ...found, checks };
  const mark = markOf(checks);
  const ctx = { ...outer, actor: { ...outer.actor, ...submission.by } };
  const { result, metadata } = submission;
  const summary = submission.summary ?? result;
  const proposes = (await pendingPatches(ctx, card.id)).length > 0;
  const hasCommit = ownFileCount(evidence.changes) > 0;
  // Files that git ignores may be the whole of the work, unless the card only checks the work of others.
  const changedFiles = hasCommit || (!card.verifier && Boolean(evidence.changes?.left_out?.length));
  const needsPerson = proposes || mark === "unjudged";
  const verdict = verdictOf(metadata);
  const inDoubt = needsPerson || (card.verifier && verdict === null);
  const to = submission.kind === "review" || inDoubt || needsReview(card, board, changedFiles) ? "review" : "done";
  const failed = verdict === "fail" && (card.verifier || submission.kind === "complete");
  const ending: RunEnding = {
    outcome: failed ? "blocked" : to === "done" ? "completed" : "review_requested",
    summary,
    metadata,
  };
  const runId = card.currentRunId ?? (await recordInstantRun(ctx, card, to, ending));
  const handoff = await recordEvidence(ctx, { cardId: card.id, runId, accepted: true }, submission, evidence);
  if (failed) {
    return applyFailingVerdict(ctx, card, {
      findings: summary || "No findings were given",
      runId,
      ending,
      handoffId: handoff.id,
    });
  }
  const set = { handoffId: handoff.id, result, failures: 0, lastError: null, mark };
  const told = { summary: summary && firstLine(summary, 400), hash: handoff.hash };

  if (to === "review") {
    const named = submission.reviewer ?? card.reviewer;
    // Where only a person can approve, a lane that is named as the reviewer would claim the card for nothing.
    const reviewer = needsPerson && named && (await ctx.db.lane.count({ where: { name: named } })) > 0 ? null : named;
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
    payload: {
      result_len: result?.length ?? 0,
      ...told,
      artifacts: evidence.artifacts.map(({ filename }) => filename),
    },
    runId,
    ending,
    set: { ...set, completedAt: ctx.now, landing: hasCommit ? "unlanded" : null },
  });
  if (set.mark === null && evidence.checks.some((check) => isJudgement(check) && check.passed)) {
    await recordOutcome(ctx, card.id, "passed");
  }
  await releaseChildren(ctx, card.id);
  return done;
}

function isJudgement({ kind }: CheckView): boolean {
  return kind === "gate" || kind === "judge" || kind === "contract";
}

function markOf(checks: CheckView[]): string | null {
  if (checks.some(({ kind }) => kind === "override")) return "overridden";
  return checks.some(isUnjudged) ? "unjudged" : null;
}

export async function recordRefusedHandoff(
  ctx: WriteContext,
  card: CardRow,
  runId: number,
  submission: Submission,
  evidence: Evidence,
): Promise<void> {
  const asWorker = { ...ctx, actor: { ...ctx.actor, ...submission.by } };
  await recordEvidence(asWorker, { cardId: card.id, runId, accepted: false }, submission, evidence);
  if (submission.kind !== "progress" && evidence.checks.some((check) => isJudgement(check) && check.passed === false)) {
    await recordOutcome(ctx, card.id, "failed_check");
  }
}

async function recordEvidence(
  ctx: WriteContext,
  place: Pick<Handoff, "cardId" | "runId" | "accepted">,
  { kind, summary, result, metadata }: Submission,
  { artifacts, checks, changes }: Evidence,
): Promise<Pick<Handoff, "id" | "hash">> {
  const diffs = [changes, changes?.since, ...(changes?.since_earlier ?? [])].map((one) => one?.diff_id);
  const kept = [...artifacts.map(({ id }) => id), ...diffs].filter((id) => typeof id === "number");
  if (kept.length > 0)
    await ctx.db.attachment.updateMany({ where: { id: { in: kept }, cardId: place.cardId }, data: { artifact: true } });
  const content = {
    summary: summary ?? result,
    result,
    metadata,
    artifacts: artifacts.map(toArtifactView),
    checks,
    changes: changes ?? null,
  };
  return recordHandoff(ctx, { ...place, kind }, content);
}
