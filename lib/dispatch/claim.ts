import { z } from "zod";
import { envOf, policyOf } from "@/lib/boards";
import { loadCard } from "@/lib/cards";
import { inReadTransaction, inWriteTransaction, read, task, type WriteContext, write } from "@/lib/core";
import type { Board, Card, Lane, Run, Runner } from "@/lib/db";
import { RUNNER_LEASE_SECONDS } from "@/lib/fleet";
import { configOf, laneKey, loadLane } from "@/lib/lanes";
import { LOCAL_HOST } from "@/lib/model/access";
import { Refusal } from "@/lib/model/errors";
import * as field from "@/lib/model/fields";
import { fromJson } from "@/lib/model/json";
import type { LaneKind } from "@/lib/model/lanes";
import { addSeconds } from "@/lib/model/time";
import { type AssignmentView, assignmentView, dispatchView } from "@/lib/model/views/runner";
import { openRun, tripAttemptCap, worktreeOf } from "@/lib/runs";
import { randomHex } from "@/lib/system/random";
import { loadRunner, ownRunRef, runnerRef } from "./ownership";
import { planStarts, type Start } from "./plan";

const bounds = {
  max: z.int().min(0).optional().describe("Start no more than this many"),
  board: field.boardSlug.optional(),
};

export const previewDispatch = read({
  summary: "Show what the dispatcher would start now",
  route: "GET /dispatch",
  access: ["read"],
  input: z.strictObject(bounds),
  output: dispatchView,
  async run(ctx, input) {
    const starts = await planStarts(ctx, LOCAL_HOST, input);
    return {
      spawned: starts
        .filter((start) => !start.capped)
        .map(({ cardId, lane, board }) => ({ task_id: cardId, assignee: lane.name, board: board.slug })),
      auto_blocked: starts.filter((start) => start.capped).map((start) => start.cardId),
    };
  },
});

export const claimForRunner = task({
  summary: "Claim as many cards as there are free slots",
  route: "POST /runners/{runner_id}/claim",
  access: ["supervise"],
  input: runnerRef.extend(bounds),
  output: z.object({ assignments: z.array(assignmentView), auto_blocked: z.array(z.string()) }),
  async run(outer, input) {
    const claimed = { assignments: [] as AssignmentView[], auto_blocked: [] as string[] };
    const host = outer.actor.host ?? LOCAL_HOST;
    // Most wake-ups find nothing to start, and should not queue for the write lock to learn that.
    if ((await inReadTransaction(outer, (ctx) => planStarts(ctx, host, input))).length === 0) return claimed;
    await inWriteTransaction(outer, async (ctx) => {
      const runner = await loadRunner(ctx, input.runner_id);
      for (const start of await planStarts(ctx, host, input)) {
        if (start.capped) {
          await tripAttemptCap(ctx, await loadCard(ctx, { id: start.cardId }), policyOf(start.board).attempt_cap);
          claimed.auto_blocked.push(start.cardId);
        } else claimed.assignments.push(await startRun(ctx, runner, start));
      }
    });
    return claimed;
  },
});

async function startRun(ctx: WriteContext, runner: Runner, { cardId, lane, board }: Start): Promise<AssignmentView> {
  const ready = await loadCard(ctx, { id: cardId });
  const { card, run } = await openRun(ctx, ready, {
    claimedBy: lane.name,
    claimedByKey: laneKey(lane.name),
    runnerId: runner.id,
    host: runner.host,
    marker: randomHex(16),
    leaseSeconds: RUNNER_LEASE_SECONDS,
    maxRuntimeSeconds:
      ready.maxRuntimeSeconds ?? configOf(lane).max_runtime_seconds ?? policyOf(board).max_runtime_seconds,
  });
  return toAssignment(ctx, run, card, lane, board);
}

export const adoptRun = write({
  summary: "Take over a run from a runner on the same host that has died or hung",
  route: "POST /runners/{runner_id}/runs/{run_id}/adopt",
  access: ["supervise"],
  secret: true,
  input: ownRunRef.extend({ from_runner_id: field.label }),
  output: assignmentView,
  async run(ctx, { runner_id, run_id, from_runner_id }) {
    const runner = await loadRunner(ctx, runner_id);
    const where = { id: run_id, runnerId: from_runner_id, host: runner.host, releasedAt: null };
    const data = { runnerId: runner.id, leaseExpiresAt: addSeconds(ctx.now, RUNNER_LEASE_SECONDS) };
    if ((await ctx.db.run.updateMany({ where, data })).count === 0) {
      throw new Refusal("conflict", `Run ${run_id} has been taken over or released already.`);
    }
    const { card, ...run } = await ctx.db.run.findUniqueOrThrow({
      where: { id: run_id },
      include: { card: { include: { board: true } } },
    });
    if (!card) throw new Error(`Run ${run_id} has no card`);
    ctx.announce();
    return toAssignment(ctx, run, card, await loadLane(ctx, run.lane ?? ""), card.board);
  },
});

async function toAssignment(
  ctx: WriteContext,
  run: Run,
  card: Card,
  lane: Lane,
  board: Board,
): Promise<AssignmentView> {
  const config = configOf(lane);
  const kept = card.keepProcesses
    ? await ctx.db.run.findMany({ where: { cardId: card.id, id: { lt: run.id } }, select: { marker: true } })
    : [];
  return {
    run_id: run.id,
    marker: run.marker ?? "",
    board: board.slug,
    env: envOf(board),
    lane: { name: lane.name, kind: lane.kind as LaneKind, config },
    max_runtime_seconds: run.maxRuntimeSeconds ?? policyOf(board).max_runtime_seconds,
    // A reviewer needs what the worker left running; a new attempt must not start beside it.
    kept_markers: run.queue === "review" ? [] : kept.flatMap((earlier) => earlier.marker ?? []),
    card: {
      id: card.id,
      title: card.title,
      verifier: card.verifier,
      tenant: card.tenant,
      workspace_kind: card.workspaceKind,
      workspace_path: card.workspacePath,
      keep_processes: card.keepProcesses,
      model: card.modelOverride ?? config.model,
      provider: card.modelOverride ? card.providerOverride : config.provider,
      reasoning_effort: card.reasoningEffort ?? config.effort,
      skills: fromJson<string[]>(card.skills) ?? [],
    },
    worktree: await worktreeOf(ctx, card),
    worker: run.workerPid === null ? null : { pid: run.workerPid, birth: run.workerBirth },
  };
}
