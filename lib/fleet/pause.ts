import { z } from "zod";
import { type CardRow, landing, moveCard } from "@/lib/cards";
import { openAttention, resolveAttention } from "@/lib/cards/attention";
import { loadOpenBoard, policyOf } from "@/lib/cards/boards";
import {
  boardMeter,
  clearBudgetAlerts,
  type DailyMeter,
  describeGauge,
  isSpent,
  laneMeter,
  readMeter,
} from "@/lib/cards/budgets";
import { Refusal } from "@/lib/model/errors";
import * as field from "@/lib/model/fields";
import { clip } from "@/lib/model/format";
import { configOf } from "@/lib/model/lanes";
import { unauthorizedReason } from "@/lib/model/outcomes";
import { epoch } from "@/lib/model/time";
import { fleetView } from "@/lib/model/views/fleet";
import { forbid, type WriteContext, write, writeSetting } from "@/lib/platform/context";
import type { Board, Lane } from "@/lib/platform/db";
import { appendEvent } from "@/lib/platform/events";
import { endErrandRun } from "@/lib/runs/errands";
import { laneKey, loadLane } from "@/lib/runs/lanes";
import { type PauseTarget, pauseGuard, requireOneTarget, slotsGuard } from "./guards";
import { loadFleet } from "./status";

const target = z.strictObject({
  lane: field.name.optional(),
  board: field.boardSlug.optional(),
  all: z.boolean().default(false),
});

export const pauseWork = write({
  summary: "Start nothing new in a lane, on a board, or at all",
  route: "POST /fleet/pause",
  access: ["route"],
  guard: pauseGuard,
  input: target.extend({
    reason: field.label.optional(),
    now: z.boolean().default(false).describe("Also stop the workers. Their cards are queued again, at no cost"),
  }),
  output: fleetView,
  async run(ctx, { reason, now, ...scope }) {
    await setPause(ctx, scope, { pausedAt: ctx.now, pauseReason: reason ?? null });
    if (now) await interruptWorkers(ctx, scope);
    return loadFleet(ctx);
  },
});

export const resumeWork = write({
  summary: "Lift a pause",
  route: "POST /fleet/resume",
  access: ["route"],
  guard: pauseGuard,
  input: target,
  output: fleetView,
  async run(ctx, scope) {
    await setPause(ctx, scope, { pausedAt: null, pauseReason: null });
    return loadFleet(ctx);
  },
});

export const setHostSlots = write({
  summary: "Set how many workers may run at once on the server",
  route: "PATCH /fleet",
  access: ["install"],
  guard: slotsGuard,
  input: z.strictObject({ slots: z.int().min(1).max(10_000) }),
  output: fleetView,
  async run(ctx, { slots }) {
    await writeSetting(ctx, "host_slots", slots);
    await appendEvent(ctx, { kind: "fleet_updated", payload: { slots } });
    return loadFleet(ctx);
  },
});

async function setPause(
  ctx: WriteContext,
  { lane, board, all }: PauseTarget,
  pause: Pick<Board, "pausedAt" | "pauseReason">,
): Promise<void> {
  requireOneTarget({ lane, board, all });
  const verb = pause.pausedAt ? "paused" : "resumed";
  const payload = { lane, reason: pause.pauseReason };
  if (board !== undefined) {
    const row = await loadOpenBoard(ctx, board);
    if (!pause.pausedAt) await leaveBudgetPause(ctx, row, boardMeter(board, policyOf(row)));
    await ctx.db.board.update({ where: { slug: board }, data: { ...pause, pausedUntil: null } });
    return appendEvent(ctx, { kind: `board_${verb}`, boardSlug: board, payload });
  }
  if (ctx.actor.boards !== null) throw forbid("Lanes serve every board, and this credential is bound to some only.");
  if (lane !== undefined) {
    const row = await loadLane(ctx, lane);
    if (!pause.pausedAt) await leaveBudgetPause(ctx, row, laneMeter(row, configOf(row)));
    await ctx.db.lane.update({ where: { name: lane }, data: { ...pause, pausedUntil: null } });
    if (!pause.pausedAt) await resolveAttention(ctx, laneKey(lane));
    return appendEvent(ctx, { kind: `lane_${verb}`, payload });
  }
  await writeSetting(
    ctx,
    "pause",
    pause.pausedAt && { since: epoch(pause.pausedAt), until: null, reason: pause.pauseReason },
  );
  return appendEvent(ctx, { kind: `fleet_${verb}`, payload });
}

/** While the budget is still spent, the dispatcher would only pause the board or lane again. */
async function leaveBudgetPause(ctx: WriteContext, { pausedUntil }: Board | Lane, meter: DailyMeter): Promise<void> {
  const spent = pausedUntil && (await readMeter(ctx, meter)).find(isSpent);
  if (spent) {
    const state = `The ${meter.kind} "${meter.name}" has spent its daily budget (${describeGauge(spent)})`;
    throw new Refusal("conflict", `${state}. Raise the budget first, or wait until 00:00 UTC.`);
  }
  await clearBudgetAlerts(ctx, meter.kind, meter.name);
}

async function interruptWorkers(ctx: WriteContext, { lane, board }: PauseTarget): Promise<void> {
  // A run that has handed off is left to finish: stopping it would throw its work away.
  const runs = await ctx.db.run.findMany({
    where: { releasedAt: null, endedAt: null, host: { not: null }, submission: null, lane, boardSlug: board },
    select: { id: true, subject: true, boardSlug: true, lane: true, card: true },
  });
  const error = `Stopped by a pause from ${ctx.actor.name}`;
  // A job's script has no lane, and goes on unless everything is paused.
  const errands = runs.filter((one) => !one.card && one.subject !== "landing");
  for (const run of errands.filter((one) => one.lane !== null || board === undefined)) {
    await endErrandRun(ctx, run, { outcome: "interrupted", error });
  }
  for (const card of runs.flatMap((run) => (run.card as CardRow | null) ?? [])) {
    const to = await landing(ctx, card, card.queue);
    await moveCard(ctx, card, {
      move: "requeue",
      to,
      event: "interrupted",
      payload: { error },
      ending: { outcome: "interrupted", error },
    });
  }
}

/** No card can succeed on a lane whose credentials are refused, and only a person can fix them. */
export async function pauseLaneAndAlert(ctx: WriteContext, name: string, error: string): Promise<void> {
  const reason = unauthorizedReason((await loadLane(ctx, name)).kind);
  await ctx.db.lane.update({ where: { name }, data: { pausedAt: ctx.now, pausedUntil: null, pauseReason: reason } });
  await appendEvent(ctx, { kind: "lane_paused", payload: { lane: name, reason } });
  const title = `The lane ${name} is paused: ${reason}. Fix them, then resume it`;
  await openAttention(ctx, laneKey(name), {
    kind: "alert",
    role: "admin",
    title,
    detail: clip(error, 1000),
    link: "/settings/lanes",
  });
}
