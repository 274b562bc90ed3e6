import { z } from "zod";
import { closeAsks } from "@/lib/asks";
import { attachmentName, discardBlob, receiveUpload, storeAttachment } from "@/lib/attachments";
import { noteOnCard, openParents } from "@/lib/cards";
import { write } from "@/lib/core";
import type { Run } from "@/lib/db";
import { pauseLaneAndAlert, pauseLaneUntil } from "@/lib/fleet";
import { configOf, loadLane } from "@/lib/lanes";
import { Refusal } from "@/lib/model/errors";
import * as field from "@/lib/model/fields";
import { fromJson } from "@/lib/model/json";
import { LIMITS } from "@/lib/model/limits";
import { FAULTS } from "@/lib/model/outcomes";
import { addSeconds } from "@/lib/model/time";
import { changesView } from "@/lib/model/views/history";
import { applyHandoff, collectArtifacts, failRun, type Submission } from "@/lib/runs";
import { loadOwnOpenRun, loadOwnRun, ownRunRef } from "./ownership";

/** Turns that a run gets in which to pass its checks. */
const MAX_TURNS = 3;
const MAX_PAUSE_SECONDS = 7 * 86_400;

export const beginChecks = write({
  summary: "Start checking a submitted hand-off, now that its worker has stopped",
  route: "POST /runners/{runner_id}/runs/{run_id}/checks",
  access: ["supervise"],
  input: ownRunRef,
  output: z.object({ artifacts: z.array(z.string()) }),
  async run(ctx, ref) {
    const { run } = await loadOwnOpenRun(ctx, ref);
    const { artifacts } = submissionOf(run);
    await ctx.db.run.updateMany({ where: { id: run.id }, data: { phase: "checking" } });
    return { artifacts };
  },
});

export const storeArtifact = write({
  summary: "Store a copy of a declared artifact",
  route: "POST /runners/{runner_id}/runs/{run_id}/artifacts",
  access: ["supervise"],
  upload: true,
  input: ownRunRef.extend({ filename: attachmentName }),
  output: z.object({ attachment_id: z.int() }),
  prepare: (ctx) => receiveUpload(ctx),
  cleanUp: discardBlob,
  fingerprint: (blob) => blob.sha256,
  async run(ctx, { filename, ...ref }, blob) {
    const { run, card } = await loadOwnOpenRun(ctx, ref);
    const same = await ctx.db.attachment.findFirst({
      where: { cardId: card.id, filename, sha256: blob.sha256, removedAt: null },
    });
    const asWorker = { ...ctx, actor: { ...ctx.actor, ...submissionOf(run).by } };
    return { attachment_id: (same ?? (await storeAttachment(asWorker, card, blob, { filename, runId: run.id }))).id };
  },
});

export const settleHandoff = write({
  summary: "Decide a frozen hand-off: apply it, or start another turn with the reason",
  route: "POST /runners/{runner_id}/runs/{run_id}/settle",
  access: ["supervise"],
  input: ownRunRef.extend({
    artifacts: z
      .array(
        z.strictObject({ declared: z.string(), attachment_id: field.rowId.optional(), problem: z.string().optional() }),
      )
      .max(LIMITS.artifacts),
    changes: changesView.optional(),
    problem: z.string().optional().describe("Why the hand-off could not be frozen"),
    by_exit: z.boolean().default(false).describe("The runner made the hand-off, from a command's output"),
  }),
  output: z.object({ next: z.enum(["turn", "end"]) }),
  async run(ctx, { artifacts, changes, problem, by_exit, ...ref }) {
    const { run, card, board } = await loadOwnOpenRun(ctx, ref);
    const submission = submissionOf(run);
    const evidence = await collectArtifacts(ctx, card.id, submission.artifacts, { runId: run.id, frozen: artifacts });
    if (by_exit)
      evidence.checks.unshift({ kind: "exit", name: "The command", passed: true, detail: "Exited with code 0" });
    const problems = evidence.checks.filter((check) => !check.passed).map((check) => check.detail);
    if (problem) problems.push(problem);
    for (const parent of await openParents(ctx, card.id)) problems.push(`The card now waits for ${parent.id}.`);
    if (problems.length === 0) {
      await applyHandoff(ctx, card, board, submission, { ...evidence, changes });
      return { next: "end" as const };
    }
    const feedback = problems.join("\n");
    if (run.turns >= MAX_TURNS) {
      await failRun(ctx, card, board, { outcome: "check_failed", error: feedback, details: { turns: run.turns } });
      return { next: "end" as const };
    }
    await ctx.db.run.updateMany({ where: { id: run.id }, data: { submission: null, feedback, phase: "working" } });
    await noteOnCard(ctx, card, {
      event: "handoff_refused",
      payload: { reason: feedback, turn: run.turns },
      runId: run.id,
    });
    return { next: "turn" as const };
  },
});

export const failRunnerRun = write({
  summary: "End a run with a fault",
  route: "POST /runners/{runner_id}/runs/{run_id}/fail",
  access: ["supervise"],
  input: ownRunRef.extend({
    outcome: z.enum(FAULTS),
    error: z.string(),
    details: field.metadata.optional(),
    retry_after_seconds: z.number().min(0).optional(),
  }),
  output: z.object({ ended: z.boolean().describe("False when a hand-off got in first: it must be settled instead") }),
  async run(ctx, { runner_id, run_id, retry_after_seconds: resetsIn, ...failure }) {
    const { run, card, board } = await loadOwnOpenRun(ctx, { runner_id, run_id });
    if (run.submission !== null) return { ended: false };
    if (failure.outcome === "rate_limited") {
      const lane = await loadLane(ctx, run.lane ?? "");
      await pauseLaneUntil(
        ctx,
        lane,
        addSeconds(
          ctx.now,
          resetsIn ? Math.min(MAX_PAUSE_SECONDS, Math.ceil(resetsIn)) : configOf(lane).cooldown_seconds,
        ),
        "its provider's rate limit",
      );
    }
    if (failure.outcome === "unauthorized") await pauseLaneAndAlert(ctx, run.lane ?? "", failure.error);
    await failRun(ctx, card, board, failure);
    return { ended: true };
  },
});

export const releaseRun = write({
  summary: "Say that no process of an ended run is left, which frees its slot and its card",
  route: "POST /runners/{runner_id}/runs/{run_id}/release",
  access: ["supervise"],
  input: ownRunRef,
  output: z.object({}),
  async run(ctx, ref) {
    const { id, cardId, boardSlug, endedAt, releasedAt } = await loadOwnRun(ctx, ref);
    if (!endedAt) throw new Refusal("conflict", `Run ${id} has not ended.`);
    if (releasedAt) return {};
    await ctx.db.run.updateMany({ where: { id }, data: { releasedAt: ctx.now, leaseExpiresAt: null } });
    if (cardId === null) return {};
    await closeAsks(ctx, cardId, id);
    await ctx.db.card.updateMany({ where: { id: cardId, stoppingRunId: id }, data: { stoppingRunId: null } });
    await noteOnCard(ctx, { id: cardId, boardSlug }, { event: "released", runId: id });
    return {};
  },
});

function submissionOf(run: Run): Submission {
  if (run.submission === null) throw new Refusal("conflict", `Run ${run.id} has submitted no hand-off.`);
  return fromJson(run.submission);
}
