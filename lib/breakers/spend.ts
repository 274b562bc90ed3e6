import type { WriteContext } from "@/lib/core";
import type { Card, Run } from "@/lib/db";
import { warnOfCardBudgets } from "./alerts";
import { checkDailySpend } from "./daily";

interface NewSpend {
  card: Card;
  run?: Run;
  source: "worker" | "judge" | "proposal";
  tokens: number;
  /** Null is unknown, never zero. */
  costUsd: number | null;
}

/** Counts what was used toward the budgets of the card, its board, and the lane of the run. */
export async function recordSpend(ctx: WriteContext, { card, run, ...spend }: NewSpend): Promise<void> {
  const { id: cardId, boardSlug } = card;
  await ctx.db.spend.createMany({
    data: { ...spend, boardSlug, cardId, lane: run?.lane, runId: run?.id, createdAt: ctx.now },
  });
  await warnOfCardBudgets(ctx, card);
  const board = await ctx.db.board.findUniqueOrThrow({ where: { slug: boardSlug } });
  const lane = run?.lane ? await ctx.db.lane.findUnique({ where: { name: run.lane } }) : null;
  await checkDailySpend(ctx, board, lane);
}
