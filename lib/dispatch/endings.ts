import { z } from "zod";
import { closeAsks } from "@/lib/asks";
import { noteOnCard } from "@/lib/cards";
import { clearAlert } from "@/lib/checks";
import { write } from "@/lib/core";
import { pauseLaneAndAlert, pauseLaneUntil } from "@/lib/fleet";
import { configOf, loadLane } from "@/lib/lanes";
import { Refusal } from "@/lib/model/errors";
import * as field from "@/lib/model/fields";
import { FAULTS } from "@/lib/model/outcomes";
import { addSeconds } from "@/lib/model/time";
import { failRun } from "@/lib/runs";
import { loadOwnOpenRun, loadOwnRun, ownRunRef } from "./ownership";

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
    await clearAlert(ctx, { id });
    await ctx.db.card.updateMany({ where: { id: cardId, stoppingRunId: id }, data: { stoppingRunId: null } });
    await noteOnCard(ctx, { id: cardId, boardSlug }, { event: "released", runId: id });
    return {};
  },
});
