import { loadCredit } from "@/lib/cards";
import { loadBoard } from "@/lib/cards/boards";
import { epoch } from "@/lib/model/time";
import { FLOW_STATUSES, type InsightsView } from "@/lib/model/views/insights";
import { boardScope, type Context } from "@/lib/platform/context";
import { FlowTotals } from "./flow";
import { historiesSince } from "./histories";
import { LaneTotals } from "./lanes";
import { periodOf } from "./period";

export interface InsightsQuery {
  board?: string;
  days: number;
  /** The last day, as YYYY-MM-DD. Today by default. */
  until?: string;
  time_zone: string;
}

/** Over the boards that the context's actor sees. docs/reference/insights.md defines each number. */
export async function computeInsights(ctx: Context, query: InsightsQuery): Promise<InsightsView> {
  const period = periodOf(ctx.now, query.days, query.time_zone, query.until);
  const boards = await slugsOf(ctx, query.board);
  const flow = new FlowTotals(period, await openCounts(ctx, boards));
  const credit = await loadCredit(ctx);
  const lanes = new LaneTotals(period);
  for await (const history of historiesSince(ctx, boards, new Date(period.start), credit)) {
    flow.add(history);
    lanes.add(history);
  }
  await lanes.addCosts(ctx, boards, credit);
  return {
    board: query.board ?? null,
    time_zone: query.time_zone,
    from: epoch(new Date(period.start)),
    to: epoch(new Date(period.end)),
    ...flow.finish(),
    lanes: lanes.finish(),
  };
}

async function slugsOf(ctx: Context, board?: string): Promise<string[]> {
  if (board !== undefined) return [(await loadBoard(ctx, board)).slug];
  const where = { slug: boardScope(ctx.actor).boardSlug, archivedAt: null };
  return (await ctx.db.board.findMany({ where, select: { slug: true } })).map(({ slug }) => slug);
}

/** Reference cards are in the tallies, and are no work. */
async function openCounts(ctx: Context, boards: string[]): Promise<{ status: string; count: number }[]> {
  const where = { boardSlug: { in: boards }, status: { in: [...FLOW_STATUSES] } };
  const references = await ctx.db.card.groupBy({ by: ["status"], where: { ...where, reference: true }, _count: true });
  return [
    ...(await ctx.db.tally.findMany({ where })),
    ...references.map(({ status, _count }) => ({ status, count: -_count })),
  ];
}
