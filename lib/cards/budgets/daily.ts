import { UNMETERED_DAILY_RUNS } from "@/lib/model/budgets";
import { isAgentKind } from "@/lib/model/lanes";
import { costsAttempt, FAULTS } from "@/lib/model/outcomes";
import type { BoardPolicy } from "@/lib/model/policy";
import { addSeconds } from "@/lib/model/time";
import type { Context } from "@/lib/platform/context";
import type { Lane } from "@/lib/platform/db";
import type { Gauge } from "./gauge";
import { sumSpend } from "./spend";

const DAY_SECONDS = 86_400;
const FREE_ENDINGS = FAULTS.filter((fault) => !costsAttempt(fault));

type DailyBudget = Pick<BoardPolicy, "daily_tokens" | "daily_usd" | "daily_runs">;

/** A lane or a board, with what it may use in a day. */
export interface DailyMeter {
  kind: "lane" | "board";
  name: string;
  budget: DailyBudget;
  /** The lane's workers call models, so a lane that reports no usage must still have some limit. */
  callsModels: boolean;
}

export function startOfDay(now: Date): Date {
  return new Date(now.getTime() - (now.getTime() % (DAY_SECONDS * 1000)));
}

export function nextDay(now: Date): Date {
  return addSeconds(startOfDay(now), DAY_SECONDS);
}

export function laneMeter({ name, kind }: Lane, budget: DailyBudget): DailyMeter {
  return { kind: "lane", name, budget, callsModels: isAgentKind(kind) || kind === "plugin" || kind === "a2a" };
}

export function boardMeter(slug: string, budget: DailyBudget): DailyMeter {
  return { kind: "board", name: slug, budget, callsModels: false };
}

/** Today's use of each limit that is set. With none set, it asks the database nothing. */
export async function readMeter(ctx: Context, { kind, name, budget, callsModels }: DailyMeter): Promise<Gauge[]> {
  const scope = kind === "lane" ? { lane: name } : { boardSlug: name };
  const today = { gte: startOfDay(ctx.now) };
  const { daily_tokens: tokens, daily_usd: usd } = budget;
  const gauges: Gauge[] = [];
  if (tokens !== null || usd !== null) {
    const spend = await sumSpend(ctx, { ...scope, createdAt: today });
    if (tokens !== null) gauges.push({ name: "tokens", threshold: tokens, reached: spend.tokens ?? 0 });
    if (usd !== null) gauges.push({ name: "money", threshold: usd, reached: spend.priced_usd });
  }
  let runs = budget.daily_runs;
  if (runs === null && callsModels) {
    const where = { ...scope, createdAt: today, source: "worker", tokens: { gt: 0 } };
    const reported = await ctx.db.spend.findFirst({ where, orderBy: { createdAt: "desc" }, select: { id: true } });
    if (!reported) runs = UNMETERED_DAILY_RUNS;
  }
  if (runs !== null) {
    const counted = [{ outcome: null }, { outcome: { notIn: FREE_ENDINGS } }];
    const where = { ...scope, startedAt: today, host: { not: null }, outside: false, OR: counted };
    gauges.push({ name: "runs_per_day", threshold: runs, reached: await ctx.db.run.count({ where }) });
  }
  return gauges;
}
