import { z } from "zod";
import { loadCard, tripBreaker } from "@/lib/cards";
import { policyOf } from "@/lib/cards/boards";
import { LOCAL_HOST } from "@/lib/model/access";
import * as field from "@/lib/model/fields";
import { configOf } from "@/lib/model/lanes";
import { runTimeLimit } from "@/lib/model/policy";
import { RUNNER_LEASE_SECONDS } from "@/lib/model/time";
import { type AssignmentView, assignmentView, dispatchView } from "@/lib/model/views/runner";
import {
  type Context,
  inReadTransaction,
  inWriteTransaction,
  read,
  task,
  type WriteContext,
} from "@/lib/platform/context";
import type { Runner } from "@/lib/platform/db";
import { randomHex } from "@/lib/platform/system/random";
import { openRun } from "@/lib/runs";
import { admitRun } from "@/lib/runs/breakers";
import { laneKey } from "@/lib/runs/lanes";
import { toAssignment } from "./assignment";
import { planErrands, startErrands } from "./errands";
import { planLandings, startLandings } from "./landings";
import { loadRunner, runnerRef } from "./ownership";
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
        .filter((start) => !start.trip)
        .map(({ cardId, lane, board }) => ({ task_id: cardId, assignee: lane.name, board: board.slug })),
      auto_blocked: starts.filter((start) => start.trip).map((start) => start.cardId),
    };
  },
});

export const claimForRunner = task({
  summary: "Claim the landings that wait for this host, and as many cards as there are free slots",
  route: "POST /runners/{runner_id}/claim",
  access: ["supervise"],
  input: runnerRef.extend({ ...bounds, errands: z.boolean().default(false).describe("Take the runs of jobs too") }),
  output: z.object({ assignments: z.array(assignmentView), auto_blocked: z.array(z.string()) }),
  async run(outer, { errands, ...input }) {
    const claimed = { assignments: [] as AssignmentView[], auto_blocked: [] as string[] };
    const host = outer.actor.host ?? LOCAL_HOST;
    // Most wake-ups find nothing to start, and should not queue for the write lock to learn that.
    const hasWork = async (ctx: Context): Promise<boolean> =>
      (await planStarts(ctx, host, input)).length > 0 ||
      (await planLandings(ctx, host)).length > 0 ||
      (errands && (await planErrands(ctx, host)).length > 0);
    if (!(await inReadTransaction(outer, hasWork))) return claimed;
    await inWriteTransaction(outer, async (ctx) => {
      const runner = await loadRunner(ctx, input.runner_id);
      claimed.assignments.push(...(await startLandings(ctx, runner)));
      if (errands) claimed.assignments.push(...(await startErrands(ctx, runner)));
      for (const start of await planStarts(ctx, host, input)) {
        if (start.trip) {
          await tripBreaker(ctx, await loadCard(ctx, { id: start.cardId }), start.trip);
          claimed.auto_blocked.push(start.cardId);
        } else if (await admitRun(ctx, start.board, start.lane)) {
          claimed.assignments.push(await startRun(ctx, runner, start));
        }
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
    maxRuntimeSeconds: runTimeLimit(ready, configOf(lane), policyOf(board)),
  });
  return toAssignment(ctx, run, card, lane, board);
}
