import { z } from "zod";
import { gatesOf, noteOnCard } from "@/lib/cards";
import { attachmentName, discardBlob, receiveUpload, storeAttachment } from "@/lib/cards/attachments";
import { type CheckView, gateResult, gateSpec } from "@/lib/model/checks";
import * as field from "@/lib/model/fields";
import type { Submission } from "@/lib/model/handoffs";
import { handoffJson, runJson } from "@/lib/model/json-columns";
import { LIMITS } from "@/lib/model/limits";
import { changesView } from "@/lib/model/views/history";
import { type Context, write } from "@/lib/platform/context";
import type { Run } from "@/lib/platform/db";
import { advance, gateChecks, submissionOf } from "@/lib/review/checks";
import { collectArtifacts } from "@/lib/runs";
import { beginErrandChecks, settleErrand } from "./errand-turns";
import { loadOwnErrand, loadOwnOpenRun, ownRunRef } from "./ownership";
import { recordWorkspace } from "./turns";

export const beginChecks = write({
  summary: "Start checking a hand-off, or a goal's turn that made none, now that the worker has stopped",
  route: "POST /runners/{runner_id}/runs/{run_id}/checks",
  access: ["supervise"],
  input: ownRunRef.extend({ reply: field.note.optional().describe("What the worker said last") }),
  output: z.object({
    artifacts: z.array(z.string()),
    gates: z.array(gateSpec),
    reviewed_commit: z.string().nullable().describe("Of the last hand-off that a reviewer saw"),
  }),
  async run(ctx, { reply, ...ref }) {
    const errand = await loadOwnErrand(ctx, ref);
    if (errand) return beginErrandChecks(ctx, errand.subject, errand.run, reply);
    const { run, card } = await loadOwnOpenRun(ctx, ref);
    const by = { name: run.claimedBy, key: run.claimedByKey };
    const progress: Submission = {
      kind: "progress",
      summary: reply ?? null,
      result: null,
      metadata: null,
      artifacts: [],
      reviewer: null,
      by,
    };
    const submission = run.submission === null && card.goalMode ? progress : submissionOf(run);
    await ctx.db.run.updateMany({
      where: { id: run.id },
      data: { phase: "checking", submission: runJson.submission.write(submission) },
    });
    const gates = await gatesOf(ctx, card);
    if (gates.length > 0) await noteOnCard(ctx, card, { event: "checks_started", runId: run.id });
    // An outside claimer's files are attachments already; its paths mean nothing on this host.
    return {
      artifacts: run.outside ? [] : submission.artifacts,
      gates,
      reviewed_commit: await commitOf(ctx, card.handoffId),
    };
  },
});

async function commitOf(ctx: Context, handoffId: number | null): Promise<string | null> {
  const handoff =
    handoffId === null
      ? null
      : await ctx.db.handoff.findUnique({ where: { id: handoffId }, select: { changes: true } });
  return handoffJson.changes.read(handoff)?.commit ?? null;
}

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
  summary: "Report a frozen hand-off and its gates, and learn what follows: a further turn, a wait, or the end",
  route: "POST /runners/{runner_id}/runs/{run_id}/settle",
  access: ["supervise"],
  input: ownRunRef.extend({
    artifacts: z
      .array(
        z.strictObject({ declared: z.string(), attachment_id: field.rowId.optional(), problem: z.string().optional() }),
      )
      .max(LIMITS.artifacts),
    workspace: field.absolutePath.optional(),
    changes: changesView.optional(),
    fingerprint: z.string().nullable().default(null).describe("A digest of the workspace's files"),
    problem: z.string().optional().describe("Why the hand-off could not be frozen"),
    by_exit: z.boolean().default(false).describe("The runner made the hand-off, from a command's output"),
    gates: z.array(gateResult).default([]),
    reply: field.note.nullable().default(null),
    processes: z
      .array(z.strictObject({ pid: z.int(), birth: z.string(), command: z.string() }))
      .max(100)
      .default([]),
  }),
  output: z.object({ next: z.enum(["turn", "wait", "end"]) }),
  async run(ctx, { runner_id, run_id, workspace, changes, problem, fingerprint, reply, processes, ...found }) {
    const errand = await loadOwnErrand(ctx, { runner_id, run_id });
    if (errand) return { next: await settleErrand(ctx, errand.subject, errand.run, { gates: found.gates, processes }) };
    const { run, board, card: loaded } = await loadOwnOpenRun(ctx, { runner_id, run_id });
    const card = workspace
      ? await recordWorkspace(ctx, loaded, run, workspace, changes?.base ?? loaded.baseCommit)
      : loaded;
    const source = run.outside ? {} : { runIds: await runsOfWorker(ctx, run), frozen: found.artifacts };
    const { artifacts, checks: files } = await collectArtifacts(ctx, card.id, submissionOf(run).artifacts, source);
    const checks: CheckView[] = [...files, ...gateChecks(await gatesOf(ctx, card), found.gates, changes)];
    if (found.by_exit)
      checks.unshift({ kind: "exit", name: "The command", passed: true, detail: "Exited with code 0" });
    if (problem) checks.unshift({ kind: "workspace", name: "The workspace", passed: false, detail: problem });
    const pending = { artifactIds: artifacts.map(({ id }) => id), checks, changes, reply, fingerprint, processes };
    return { next: await advance(ctx, { run, card, board }, pending) };
  },
});

/** A late hand-off reopens its work as a new run, which keeps the marker of the old. */
async function runsOfWorker(ctx: Context, { id, cardId, marker }: Run): Promise<number[]> {
  if (marker === null) return [id];
  return (await ctx.db.run.findMany({ where: { cardId, marker }, select: { id: true } })).map((run) => run.id);
}
