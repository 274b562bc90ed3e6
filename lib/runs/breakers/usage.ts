import { z } from "zod";
import { type CardRow, loadCard } from "@/lib/cards";
import { loadBoard, policyOf } from "@/lib/cards/boards";
import { cardBudgets, familyOf, type Gauge, readMeter, sumSpend } from "@/lib/cards/budgets";
import type { EventKind } from "@/lib/model/events";
import * as field from "@/lib/model/fields";
import { cardJson } from "@/lib/model/json-columns";
import { configOf, isAgentKind } from "@/lib/model/lanes";
import { failureLimit, runTimeLimit } from "@/lib/model/policy";
import { cardUsageView, type LimitView, type SpendView } from "@/lib/model/views/budget";
import { type Context, read } from "@/lib/platform/context";
import type { Board, Lane, Run } from "@/lib/platform/db";
import { metersOf } from "./daily";
import { countersOf } from "./trip";

export const showUsage = read({
  summary: "Show what a card and its descendants have used, and how near each limit it is",
  route: "GET /boards/{board}/cards/{id}/usage",
  access: ["read"],
  input: z.strictObject(field.cardRef),
  output: cardUsageView,
  async run(ctx, ref) {
    const card = await loadCard(ctx, ref);
    const board = await loadBoard(ctx, card.boardSlug);
    const lane = card.assignee === null ? null : await ctx.db.lane.findUnique({ where: { name: card.assignee } });
    const family = await familyOf(ctx, card);
    const cardId = { in: family };
    const spend = await sumSpend(ctx, { cardId });
    const unreported = await ctx.db.run.count({
      where: { cardId, turns: { gt: 0 }, endedAt: { not: null }, inputTokens: null, outputTokens: null, costUsd: null },
    });
    return {
      ...spend,
      cost_usd: unreported > 0 ? null : spend.cost_usd,
      descendants: family.length - 1,
      unreported_runs: unreported,
      limits: [
        ...(await budgetLimits(ctx, card, spend)),
        ...countersOf(card, policyOf(board)).map((gauge) => toLimit(gauge)),
        ...(await runLimits(ctx, card, board, lane)),
        ...(await dailyLimits(ctx, board, lane)),
      ],
    };
  },
});

async function budgetLimits(ctx: Context, card: CardRow, own: SpendView): Promise<LimitView[]> {
  const used = (name: Gauge["name"], spend: SpendView): number | null =>
    name === "tokens" ? spend.tokens : (spend.cost_usd ?? (spend.priced_usd || null));
  const inherited = (await cardBudgets(ctx, card)).filter(({ holderId }) => holderId !== card.id);
  return [
    { name: "tokens", threshold: card.maxTokens, value: used("tokens", own), of: null },
    { name: "money", threshold: card.maxUsd, value: used("money", own), of: null },
    ...inherited.map(({ gauge, holderId, spend }) => ({ ...toLimit(gauge, holderId), value: used(gauge.name, spend) })),
  ];
}

/** Leaves out the time with the judge, parked, or waiting for a person's permission, as the runner's limit does. */
async function secondsAtWork(ctx: Context, run: Pick<Run, "id" | "cardId" | "startedAt" | "endedAt">): Promise<number> {
  const stops: string[] = ["judging", "permission_asked"] satisfies EventKind[];
  const starts: EventKind[] = ["resumed", "permission_allowed", "permission_denied"];
  const events = await ctx.db.event.findMany({
    where: {
      cardId: run.cardId,
      runId: run.id,
      kind: { in: [...stops, ...starts] },
    },
    orderBy: { id: "asc" },
  });
  let milliseconds = 0;
  let since: Date | null = run.startedAt;
  for (const { kind, createdAt } of [...events, { kind: "ended", createdAt: run.endedAt ?? ctx.now }]) {
    if (since) milliseconds += createdAt.getTime() - since.getTime();
    since = stops.includes(kind) ? null : createdAt;
  }
  return Math.floor(milliseconds / 1000);
}

async function runLimits(ctx: Context, card: CardRow, board: Board, lane: Lane | null): Promise<LimitView[]> {
  const policy = policyOf(board);
  const run = await ctx.db.run.findFirst({
    where: { cardId: card.id, maxRuntimeSeconds: { not: null } },
    orderBy: { id: "desc" },
    select: { id: true, cardId: true, startedAt: true, endedAt: true },
  });
  const seconds = run ? await secondsAtWork(ctx, run) : 0;
  const runTime = runTimeLimit(card, lane && configOf(lane), policy);
  const limits = [
    toLimit({ name: "failures", threshold: failureLimit(card, policy), reached: card.failures }),
    toLimit({ name: "run_time", threshold: runTime, reached: seconds }),
  ];
  if (!lane || !isAgentKind(lane.kind)) return limits;
  // Only the runner counts failed calls, so the board learns the count when it trips.
  const tripped = cardJson.breaker.read(card);
  const value = tripped?.name === "tool_loop" ? tripped.reached : null;
  return [...limits, { name: "tool_loop", threshold: policy.tool_failure_limit, value, of: null }];
}

async function dailyLimits(ctx: Context, board: Board, lane: Lane | null): Promise<LimitView[]> {
  const limits: LimitView[] = [];
  for (const meter of metersOf(board, lane)) {
    // A lane's use spans boards, so it is not for a credential that is bound to some.
    if (meter.kind === "lane" && ctx.actor.boards !== null) continue;
    for (const gauge of await readMeter(ctx, meter)) {
      const limit = toLimit(gauge, `${meter.kind} ${meter.name}, today`);
      limits.push(gauge.name === "runs_per_day" ? limit : { ...limit, value: limit.value || null });
    }
  }
  return limits;
}

function toLimit({ name, threshold, reached }: Gauge, of: string | null = null): LimitView {
  return { name, threshold, value: reached, of };
}
