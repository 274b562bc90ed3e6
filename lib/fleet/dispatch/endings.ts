import { z } from "zod";
import { noteOnCard } from "@/lib/cards";
import { pauseLaneAndAlert } from "@/lib/fleet";
import { Refusal } from "@/lib/model/errors";
import * as field from "@/lib/model/fields";
import { clip } from "@/lib/model/format";
import { configOf } from "@/lib/model/lanes";
import { FAULTS, type Fault } from "@/lib/model/outcomes";
import { addSeconds } from "@/lib/model/time";
import { type WriteContext, write } from "@/lib/platform/context";
import type { Run } from "@/lib/platform/db";
import { clearAlert } from "@/lib/review/checks";
import { failRun } from "@/lib/runs";
import { endErrandRun } from "@/lib/runs/errands";
import { loadLane, pauseLaneUntil } from "@/lib/runs/lanes";
import { closeAsks } from "@/lib/runs/permissions";
import { errandSubjectOf } from "./errands";
import { requeueLanding } from "./landings";
import { loadOwnErrand, loadOwnOpenRun, loadOwnRun, ownRunRef } from "./ownership";

const MAX_PAUSE_SECONDS = 7 * 86_400;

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
    const errand = await loadOwnErrand(ctx, { runner_id, run_id });
    const open = errand ?? (await loadOwnOpenRun(ctx, { runner_id, run_id }));
    const { run } = open;
    if (run.submission !== null) return { ended: false };
    if (run.lane !== null) await pauseLaneIfAtFault(ctx, run.lane, failure, resetsIn);
    if ("card" in open) await failRun(ctx, open.card, open.board, failure);
    else {
      const ending = { outcome: failure.outcome, error: clip(ctx.app.redactor.text(failure.error), 4000) };
      await endErrandRun(ctx, run, ending);
      if (ending.outcome !== "interrupted") await open.subject.failed(ctx, run, ending);
    }
    return { ended: true };
  },
});

async function pauseLaneIfAtFault(
  ctx: WriteContext,
  name: string,
  { outcome, error }: { outcome: Fault; error: string },
  resetsIn?: number,
): Promise<void> {
  if (outcome === "unauthorized") await pauseLaneAndAlert(ctx, name, error);
  if (outcome !== "rate_limited") return;
  const lane = await loadLane(ctx, name);
  const seconds = resetsIn ? Math.min(MAX_PAUSE_SECONDS, Math.ceil(resetsIn)) : configOf(lane).cooldown_seconds;
  await pauseLaneUntil(ctx, lane, addSeconds(ctx.now, seconds), "its provider's rate limit");
}

export const releaseRun = write({
  summary: "Say that no process of an ended run is left, which frees its slot and its card",
  route: "POST /runners/{runner_id}/runs/{run_id}/release",
  access: ["supervise"],
  input: ownRunRef,
  output: z.object({ outcome: z.string().nullable(), error: z.string().nullable() }),
  async run(ctx, ref) {
    const run = await loadOwnRun(ctx, ref);
    await release(ctx, run);
    return { outcome: run.outcome, error: run.error };
  },
});

export async function release(ctx: WriteContext, run: Run): Promise<void> {
  const { id, cardId, boardSlug, endedAt, releasedAt, outcome, error } = run;
  if (!endedAt) throw new Refusal("conflict", `Run ${id} has not ended.`);
  if (releasedAt) return;
  await ctx.db.run.updateMany({ where: { id }, data: { releasedAt: ctx.now, leaseExpiresAt: null } });
  await closeAsks(ctx, id);
  ctx.announce();
  // Either a pause or the runner may have interrupted the run. Its job or conversation is told here in both cases.
  if (outcome === "interrupted") await errandSubjectOf(run)?.failed(ctx, run, { outcome, error: error ?? "" });
  if (run.subject === "landing") await requeueLanding(ctx, run);
  if (cardId === null) return;
  await clearAlert(ctx, { id });
  await ctx.db.card.updateMany({ where: { id: cardId, stoppingRunId: id }, data: { stoppingRunId: null } });
  await noteOnCard(ctx, { id: cardId, boardSlug }, { event: "released", runId: id });
}
