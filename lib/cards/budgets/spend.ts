import type { SpendView } from "@/lib/model/views/budget";
import type { Context } from "@/lib/platform/context";
import type { Prisma } from "@/lib/platform/db";

const TOTALS = { _sum: { tokens: true, costUsd: true }, _count: { _all: true, costUsd: true } } as const;

interface Totals {
  _sum: { tokens: number | null; costUsd: number | null };
  _count: { _all: number; costUsd: number };
}

export async function sumSpend(ctx: Context, where: Prisma.SpendWhereInput): Promise<SpendView> {
  return toSpendView(await ctx.db.spend.aggregate({ where, ...TOTALS }));
}

/** Gives a lookup by slug, from one query. */
export async function spendByBoard(ctx: Context, since: Date): Promise<(slug: string) => SpendView> {
  const rows = await ctx.db.spend.groupBy({ by: ["boardSlug"], where: { createdAt: { gte: since } }, ...TOTALS });
  return (slug) => toSpendView(rows.find((row) => row.boardSlug === slug));
}

function toSpendView(totals?: Totals): SpendView {
  if (!totals) return { tokens: null, cost_usd: null, priced_usd: 0 };
  const { _sum: sum, _count: count } = totals;
  return {
    // Every model call takes some tokens, so a sum of zero means that only a cost was reported.
    tokens: sum.tokens || null,
    cost_usd: count.costUsd === count._all ? sum.costUsd : null,
    priced_usd: sum.costUsd ?? 0,
  };
}
