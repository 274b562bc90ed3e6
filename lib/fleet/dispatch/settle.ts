import { z } from "zod";
import { gatesOf, noteOnCard } from "@/lib/cards";
import { attachmentName, discardBlob, receiveUpload, storeAttachment } from "@/lib/cards/attachments";
import { askChore, briefFor, repositoryOf } from "@/lib/cards/repositories";
import { LOCAL_HOST } from "@/lib/model/access";
import { type CheckView, gateResult, gateSpec } from "@/lib/model/checks";
import * as field from "@/lib/model/fields";
import type { Submission } from "@/lib/model/handoffs";
import { runJson } from "@/lib/model/json-columns";
import { LIMITS } from "@/lib/model/limits";
import { worktreeView } from "@/lib/model/views/git-work";
import { type ChangesView, changesView } from "@/lib/model/views/history";
import { type Context, type WriteContext, write } from "@/lib/platform/context";
import type { Card, Run } from "@/lib/platform/db";
import { commitsSeen } from "@/lib/review";
import { advance, gateChecks, submissionOf } from "@/lib/review/checks";
import { collectArtifacts, standInsFor, worktreeOf } from "@/lib/runs";
import { beginErrandChecks, settleErrand } from "./errand-turns";
import { loadOwnErrand, loadOwnOpenRun, ownRunRef } from "./ownership";
import { recordWorkspace } from "./turns";

const standIn = z.object({
  declared: z.string(),
  attachment_id: z.int(),
  sha256: z.string(),
  source_path: z.string().nullable().describe("The workspace's file that it is a copy of"),
});

export const beginChecks = write({
  summary: "Start checking a hand-off, or a goal's turn that made none, now that the worker has stopped",
  route: "POST /runners/{runner_id}/runs/{run_id}/checks",
  access: ["supervise"],
  input: ownRunRef.extend({ reply: field.note.optional().describe("What the worker said last") }),
  output: z.object({
    artifacts: z.array(z.string()),
    attached: z.array(standIn).describe("What stands for an artifact that is not copied from the workspace"),
    gates: z.array(gateSpec),
    reviewed_commit: z.string().nullable().describe("Of the last hand-off that a reviewer saw"),
    seen: z
      .array(z.object({ commit: z.string(), reviewers: z.array(z.string()) }))
      .describe("The same, for each reviewer"),
    worktree: worktreeView.nullable().describe("As it is now, since the card's parents may have changed"),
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
    const worktree = await worktreeOf(ctx, card, run.host ?? LOCAL_HOST);
    const seen = worktree ? await commitsSeen(ctx, card.id) : [];
    // An outside claimer's files are attachments already; its paths mean nothing on this host.
    return {
      artifacts: run.outside ? [] : submission.artifacts,
      attached: await standInsOf(ctx, run, submission),
      gates,
      reviewed_commit: seen[0]?.commit ?? null,
      seen,
      worktree,
    };
  },
});

export const storeArtifact = write({
  summary: "Store a copy of a declared artifact",
  route: "POST /runners/{runner_id}/runs/{run_id}/artifacts",
  access: ["supervise"],
  upload: true,
  input: ownRunRef.extend({
    filename: attachmentName,
    path: field.path.optional().describe("Where it lies in the workspace"),
  }),
  output: z.object({ attachment_id: z.int() }),
  prepare: (ctx) => receiveUpload(ctx),
  cleanUp: discardBlob,
  fingerprint: (blob) => blob.sha256,
  async run(ctx, { filename, path, ...ref }, blob) {
    const { run, card } = await loadOwnOpenRun(ctx, ref);
    // Only the newest of its name will do, since that is the one that the name means.
    const newest = await ctx.db.attachment.findFirst({
      where: { cardId: card.id, filename, removedAt: null },
      orderBy: { id: "desc" },
    });
    const asWorker = { ...ctx, actor: { ...ctx.actor, ...submissionOf(run).by } };
    const { id } =
      newest?.sha256 === blob.sha256
        ? newest
        : await storeAttachment(asWorker, card, blob, { filename, runId: run.id });
    await ctx.db.direct.update("Attachment", { id }, { artifact: true, sourcePath: path ?? filename });
    return { attachment_id: id };
  },
});

export const settleHandoff = write({
  summary: "Report a frozen hand-off and its gates, and learn what follows: a further turn, a wait, or the end",
  route: "POST /runners/{runner_id}/runs/{run_id}/settle",
  access: ["supervise"],
  input: ownRunRef.extend({
    artifacts: z
      .array(
        z.strictObject({
          declared: z.string(),
          attachment_id: field.rowId.optional(),
          problem: z.string().optional(),
          unseen: z.boolean().optional().describe("No gate had the file before it"),
        }),
      )
      .max(LIMITS.artifacts),
    workspace: field.absolutePath.optional(),
    changes: changesView.optional(),
    fingerprint: z.string().nullable().default(null).describe("A digest of the workspace's files"),
    problem: z.string().optional().describe("Why the hand-off could not be frozen"),
    by_exit: z.boolean().default(false).describe("The runner made the hand-off, from a command's output"),
    gates: z.array(gateResult).default([]),
    reply: field.note.nullable().default(null),
    processes: z.array(z.strictObject({ pid: z.int(), birth: z.string(), command: z.string() })).default([]),
  }),
  output: z.object({ next: z.enum(["turn", "wait", "end"]) }),
  async run(ctx, { runner_id, run_id, workspace, changes, problem, fingerprint, reply, processes, ...found }) {
    const errand = await loadOwnErrand(ctx, { runner_id, run_id });
    if (errand) return { next: await settleErrand(ctx, errand.subject, errand.run, { gates: found.gates, processes }) };
    const { run, board, card: loaded } = await loadOwnOpenRun(ctx, { runner_id, run_id });
    const card = workspace
      ? await recordWorkspace(ctx, loaded, run, {
          path: workspace,
          base: changes?.base,
          target: changes?.target?.branch,
        })
      : loaded;
    const submission = submissionOf(run);
    const frozen = [...found.artifacts, ...(await standInsOf(ctx, run, submission))];
    const { artifacts, checks: files } = await collectArtifacts(ctx, card.id, submission.artifacts, frozen);
    // The gates of a hand-off that could not be frozen were not run, and have nothing to say.
    const gates = problem && found.gates.length === 0 ? [] : await gatesOf(ctx, card);
    const checks: CheckView[] = [...files, ...gateChecks(gates, found.gates, changes)];
    if (changes) await showAtHome(ctx, card, run, changes);
    if (found.by_exit)
      checks.unshift({ kind: "exit", name: "The command", passed: true, detail: "Exited with code 0" });
    if (problem) checks.unshift({ kind: "workspace", name: "The workspace", passed: false, detail: problem });
    const pending = { artifactIds: artifacts.map(({ id }) => id), checks, changes, reply, fingerprint, processes };
    return { next: await advance(ctx, { run, card, board }, pending) };
  },
});

/** The card's branch appears at the repository's home too, wherever the work was done. */
async function showAtHome(
  ctx: WriteContext,
  card: Card,
  { host }: Run,
  { branch, commit }: ChangesView,
): Promise<void> {
  const home = await repositoryOf(ctx, card);
  const parcel = home && home.homeHost !== host && (await ctx.db.direct.one("Parcel", { cardId: card.id, commit }));
  if (!parcel) return;
  const work = { card: card.id, commit, parcel_id: parcel.id, host };
  const repository = await briefFor(ctx, home, home.homeHost);
  await askChore(ctx, home.homeHost, { kind: "publish", repository, work, branch, target: card.targetBranch });
}

async function standInsOf(
  ctx: Context,
  run: Run,
  { artifacts, attached }: Submission,
): Promise<z.output<typeof standIn>[]> {
  if (artifacts.length === 0) return [];
  const runIds = run.outside ? undefined : await runsOfWorker(ctx, run);
  const found = attached ? [] : await standInsFor(ctx, run.cardId ?? "", artifacts, runIds);
  for (const { declared, attachment_id: id } of attached ?? [])
    found.push({ declared, attachment: await ctx.db.direct.get("Attachment", { id }) });
  return found.map(({ declared, attachment: { id, sha256, sourcePath } }) => ({
    declared,
    attachment_id: id,
    sha256,
    source_path: sourcePath,
  }));
}

/** A late hand-off reopens its work as a new run, which keeps the marker of the old. */
async function runsOfWorker(ctx: Context, { id, cardId, marker }: Run): Promise<number[]> {
  if (marker === null) return [id];
  return (await ctx.db.run.findMany({ where: { cardId, marker }, select: { id: true } })).map((run) => run.id);
}
