import { z } from "zod";
import { noteOnCard } from "@/lib/cards";
import { policyOf } from "@/lib/cards/boards";
import { Refusal } from "@/lib/model/errors";
import * as field from "@/lib/model/fields";
import { laneJson } from "@/lib/model/json-columns";
import { addSeconds, RUNNER_LEASE_SECONDS } from "@/lib/model/time";
import { assignmentView } from "@/lib/model/views/runner";
import { write } from "@/lib/platform/context";
import { mayStartTurn } from "@/lib/review/checks";
import { loadLane } from "@/lib/runs/lanes";
import { toAssignment } from "./assignment";
import { errandAssignment, errandSubjectOf } from "./errands";
import { landingAssignment } from "./landings";
import { loadOwnErrand, loadOwnOpenRun, loadRunner, ownRunRef } from "./ownership";
import { roomOn } from "./room";

export const adoptRun = write({
  summary: "Take over a run from a runner on the same host that has died or hung, or one that only needs checking",
  route: "POST /runners/{runner_id}/runs/{run_id}/adopt",
  access: ["supervise"],
  secret: true,
  input: ownRunRef.extend({ from_runner_id: field.label.nullable() }),
  output: assignmentView,
  async run(ctx, { runner_id, run_id: id, from_runner_id }) {
    const runner = await loadRunner(ctx, runner_id);
    const where = { id, runnerId: from_runner_id, host: runner.host, releasedAt: null };
    if ((await ctx.db.run.updateMany({ where, data: { runnerId: runner.id } })).count === 0) {
      throw new Refusal("conflict", `Run ${id} has been taken over or released already.`);
    }
    await ctx.db.run.updateMany({
      where: { id, endedAt: null },
      data: { leaseExpiresAt: addSeconds(ctx.now, RUNNER_LEASE_SECONDS) },
    });
    // The process that was asking the judge about this run has gone too, so the question is due again at once. A
    // model keeps its own wait. One that GitHub has set stands, and so does a hold on a question that would fail again.
    await ctx.db.run.updateMany({
      where: { id, phase: "judging", dueAt: { not: null }, OR: [{ note: null }, { judgeErrors: { gt: 0 } }] },
      data: { dueAt: ctx.now },
    });
    const { card, ...run } = await ctx.db.run.findUniqueOrThrow({
      where: { id },
      include: { card: { include: { board: true } } },
    });
    ctx.announce();
    if (run.subject === "landing") return landingAssignment(ctx, run);
    const subject = errandSubjectOf(run);
    if (subject) return errandAssignment(ctx, subject, run);
    if (!card) throw new Error(`Run ${id} has no card`);
    const lane = await ctx.db.lane.findUnique({ where: { name: run.lane ?? "" } });
    return toAssignment(
      ctx,
      run,
      card,
      lane ?? { name: run.claimedBy, kind: "manual", config: laneJson.config.write({}) },
      card.board,
    );
  },
});

export const resumeRun = write({
  summary: "Give a waiting run a slot for its next turn, if one is free and nothing is paused",
  route: "POST /runners/{runner_id}/runs/{run_id}/resume",
  access: ["supervise"],
  input: ownRunRef,
  output: z.object({ resumed: z.boolean() }),
  async run(ctx, ref) {
    const open = (await loadOwnErrand(ctx, ref)) ?? (await loadOwnOpenRun(ctx, ref));
    const { run } = open;
    const board = await ctx.db.board.findUniqueOrThrow({ where: { slug: run.boardSlug } });
    if (run.phase !== "waiting" || !(await mayStartTurn(ctx, { run, board }))) return { resumed: false };
    const lane = await loadLane(ctx, run.lane ?? "");
    const { load, free, laneFree } = await roomOn(ctx, run.host ?? "", [lane]);
    const boardFree = (policyOf(board).slots ?? Number.POSITIVE_INFINITY) - (load.byBoard.get(board.slug) ?? 0);
    // If the host has dropped the lane, the turn fails and says so, which is better than waiting for ever.
    if (Math.min(free, laneFree.get(lane.name) ?? 1, boardFree) <= 0) return { resumed: false };
    if ("subject" in open && !(await open.subject.resume?.(ctx, run))) return { resumed: false };
    await ctx.db.run.updateMany({
      where: { id: run.id },
      data: { phase: "working", dueAt: null, waitPid: null, waitBirth: null, note: null },
    });
    if ("card" in open) await noteOnCard(ctx, open.card, { event: "resumed", runId: run.id });
    return { resumed: true };
  },
});
