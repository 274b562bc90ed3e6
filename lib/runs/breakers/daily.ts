import { openAttention, resolveAttention } from "@/lib/cards/attention";
import { policyOf } from "@/lib/cards/boards";
import {
  boardMeter,
  budgetAlertKey,
  clearBudgetAlerts,
  type DailyMeter,
  describeGauge,
  type Gauge,
  isSpent,
  laneMeter,
  nextDay,
  readMeter,
} from "@/lib/cards/budgets";
import { configOf } from "@/lib/model/lanes";
import type { Context, WriteContext } from "@/lib/platform/context";
import type { Board, Lane } from "@/lib/platform/db";
import { appendEvent } from "@/lib/platform/events";
import { pauseBoardUntil, pauseLaneUntil } from "@/lib/runs/lanes";
import { isNearlySpent } from "./alerts";

export function metersOf(board: Board, lane: Lane | null): DailyMeter[] {
  return [...(lane ? [laneMeter(lane, configOf(lane))] : []), boardMeter(board.slug, policyOf(board))];
}

/** Whether today's budgets leave room for one more run. If they do not, the lane or the board is paused. */
export async function admitRun(ctx: WriteContext, board: Board, lane: Lane): Promise<boolean> {
  const open: [DailyMeter, Gauge[]][] = [];
  for (const meter of metersOf(board, lane)) {
    const gauges = await readMeter(ctx, meter);
    if (await stopIfSpent(ctx, meter, gauges)) return false;
    open.push([meter, gauges]);
  }
  for (const [meter, gauges] of open) {
    for (const gauge of gauges)
      await warn(ctx, meter, { ...gauge, reached: gauge.reached + Number(countsRuns(gauge)) });
  }
  return true;
}

/** The count of runs is left to `admitRun`, so that the day's last run may take all of its turns. */
export async function checkDailySpend(ctx: WriteContext, board: Board, lane: Lane | null): Promise<void> {
  for (const meter of metersOf(board, lane)) {
    const gauges = (await readMeter(ctx, meter)).filter((gauge) => !countsRuns(gauge));
    if (await stopIfSpent(ctx, meter, gauges)) continue;
    for (const gauge of gauges) await warn(ctx, meter, gauge);
  }
}

function countsRuns(gauge: Gauge): boolean {
  return gauge.name === "runs_per_day";
}

async function stopIfSpent(ctx: WriteContext, meter: DailyMeter, gauges: Gauge[]): Promise<boolean> {
  const spent = gauges.find(isSpent);
  if (!spent) return false;
  const { kind, name } = meter;
  const key = budgetAlertKey(kind, name, "spent");
  if (await isOpen(ctx, key)) return true;
  const reason = `its daily budget is spent (${describeGauge(spent)})`;
  const until = nextDay(ctx.now);
  if (kind === "board") await pauseBoardUntil(ctx, name, until, reason);
  else await pauseLaneUntil(ctx, await ctx.db.lane.findUniqueOrThrow({ where: { name } }), until, reason);
  await clearBudgetAlerts(ctx, kind, name);
  const detail = "Its cards wait, and start again at 00:00 UTC. To go on sooner, raise the budget and resume it.";
  await alert(ctx, meter, key, `is paused: ${reason}`, detail);
  return true;
}

async function warn(ctx: WriteContext, meter: DailyMeter, gauge: Gauge): Promise<void> {
  const { kind, name } = meter;
  const key = budgetAlertKey(kind, name, gauge.name);
  if (!isNearlySpent(gauge)) return resolveAttention(ctx, key);
  if (await isOpen(ctx, key)) return;
  const boardSlug = kind === "board" ? name : undefined;
  await appendEvent(ctx, { kind: "budget_warning", boardSlug, payload: { ...gauge, [kind]: name } });
  const state = `has nearly spent its daily budget (${describeGauge(gauge)})`;
  await alert(ctx, meter, key, state, "At the limit it pauses until 00:00 UTC.");
}

function alert(ctx: WriteContext, meter: DailyMeter, key: string, state: string, detail: string): Promise<void> {
  const boardSlug = meter.kind === "board" ? meter.name : undefined;
  const title = `The ${meter.kind} ${meter.name} ${state}`;
  const link = boardSlug ? "/settings/boards" : "/settings/lanes";
  return openAttention(ctx, key, { kind: "alert", role: "admin", boardSlug, title, detail, link });
}

async function isOpen(ctx: Context, openKey: string): Promise<boolean> {
  return (await ctx.db.attention.count({ where: { openKey } })) > 0;
}
