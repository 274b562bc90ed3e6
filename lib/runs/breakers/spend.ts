import type { ModelUsage } from "@/lib/model/views/orchestration";
import type { UsageReport } from "@/lib/model/views/runner";
import type { WriteContext } from "@/lib/platform/context";
import type { Card, Run } from "@/lib/platform/db";
import { warnOfCardBudgets } from "./alerts";
import { checkDailySpend } from "./daily";

interface NewSpend {
  /** The board that pays, when there is neither a card nor a run. */
  boardSlug?: string;
  card: Card | null;
  run?: Run;
  source: "worker" | "judge" | "proposal" | "summary";
  tokens: number;
  /** Null is unknown, never zero. */
  costUsd: number | null;
}

/** Counts what was used toward the budgets of the card, its board, and the lane of the run. */
export async function recordSpend(ctx: WriteContext, { card, run, ...spend }: NewSpend): Promise<void> {
  const cardId = card?.id;
  const boardSlug = (card ?? run)?.boardSlug ?? spend.boardSlug ?? "";
  await ctx.db.spend.createMany({
    data: { ...spend, boardSlug, cardId, lane: run?.lane, runId: run?.id, createdAt: ctx.now },
  });
  if (card) await warnOfCardBudgets(ctx, card);
  const board = await ctx.db.board.findUniqueOrThrow({ where: { slug: boardSlug } });
  const lane = run?.lane ? await ctx.db.lane.findUnique({ where: { name: run.lane } }) : null;
  await checkDailySpend(ctx, board, lane);
}

export type Payer = Pick<NewSpend, "boardSlug" | "card" | "run">;

/** Counts one answer of a model that Muster itself asked. A model that never answered has no usage. */
export async function recordModelUsage(
  ctx: WriteContext,
  payer: Payer,
  source: NewSpend["source"],
  usage: ModelUsage | undefined,
): Promise<void> {
  if (!usage) return;
  const tokens = (usage.input_tokens ?? 0) + (usage.output_tokens ?? 0);
  await recordSpend(ctx, { ...payer, source, tokens, costUsd: usage.cost_usd });
}

/** An agent reports tokens and cost apart, in either order. A run that has a cost has priced all of its tokens. */
export async function recordUsage(ctx: WriteContext, card: Card | null, run: Run, usage: UsageReport): Promise<void> {
  const tokens = (usage.input_tokens ?? 0) + (usage.cached_tokens ?? 0) + (usage.output_tokens ?? 0);
  if (tokens === 0 && usage.cost_usd === undefined) return;
  if (usage.cost_usd !== undefined && run.costUsd === null) {
    const where = {
      cardId: run.cardId,
      createdAt: { gte: run.startedAt },
      runId: run.id,
      source: "worker",
      costUsd: null,
    };
    await ctx.db.spend.updateMany({ where, data: { costUsd: 0 } });
  }
  const costUsd = usage.cost_usd ?? (run.costUsd === null ? null : 0);
  await recordSpend(ctx, { card, run, source: "worker", tokens, costUsd });
}
