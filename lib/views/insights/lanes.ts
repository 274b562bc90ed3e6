import { CREDIT_COLUMNS, type Credit } from "@/lib/cards";
import { NOBODY } from "@/lib/model/board-view";
import type { EventKind } from "@/lib/model/events";
import type { LaneInsight } from "@/lib/model/views/insights";
import type { Context } from "@/lib/platform/context";
import { acceptance } from "./flow";
import type { History } from "./histories";
import { contains, type Span } from "./period";

const DECISIONS: string[] = ["approved", "changes_requested", "rejected"] satisfies EventKind[];
const SEND_BACKS: string[] = ["changes_requested", "review_reopened"] satisfies EventKind[];

const RUNS_A_QUERY = 500;

interface Counts {
  accepted: number;
  firstReviews: number;
  firstPasses: number;
  sentBack: number;
  usd: number;
  priced: boolean;
  unpriced: boolean;
}

/** Adds up what each lane's and person's work came to, and what it cost. */
export class LaneTotals {
  private readonly lanes = new Map<string, Counts>();

  constructor(private readonly period: Span) {}

  add(history: History): void {
    const { stays, makerAt } = history;
    const done = acceptance(history, this.period);
    if (done) this.of(makerAt(done.start)).accepted += 1;
    const first = stays.find(({ kind }) => DECISIONS.includes(kind));
    if (first && contains(this.period, first.start)) {
      const counts = this.of(makerAt(first.start));
      counts.firstReviews += 1;
      if (first.kind === "approved") counts.firstPasses += 1;
    }
    for (const [step, { kind, status, start }] of stays.entries()) {
      const reopened = stays[step - 1]?.status === "done" && status !== "archived";
      if ((reopened || SEND_BACKS.includes(kind)) && contains(this.period, start))
        this.of(makerAt(start)).sentBack += 1;
    }
  }

  /** All of a lane's spend counts, so that what it wasted on failed and cancelled cards shows. */
  async addCosts({ db }: Context, boards: string[], credit: Credit): Promise<void> {
    const during = { gte: new Date(this.period.start), lt: new Date(this.period.end) };
    const onCards = { createdAt: during, NOT: { cardId: null } };
    const totals = { _sum: { costUsd: true }, _count: { _all: true, costUsd: true } } as const;
    const own = await db.spend.groupBy({
      by: ["lane", "boardSlug"],
      where: { ...onCards, source: "worker" },
      ...totals,
    });
    // A judge also reads the hand-offs of people, on cards that are assigned to a lane.
    const models = await db.spend.groupBy({
      by: ["lane", "runId", "boardSlug"],
      where: { ...onCards, source: { not: "worker" } },
      ...totals,
    });
    const outsiders = new Map<number | null, string>();
    for (let start = 0; start < models.length; start += RUNS_A_QUERY) {
      const ids = models.slice(start, start + RUNS_A_QUERY).flatMap(({ runId }) => runId ?? []);
      const runs = await db.run.findMany({
        where: { id: { in: ids }, outside: true },
        select: { ...CREDIT_COLUMNS, id: true },
      });
      for (const run of runs) outsiders.set(run.id, credit(run));
    }
    const spent = [...own, ...models.map((row) => ({ ...row, lane: outsiders.get(row.runId) ?? row.lane }))];
    for (const { lane, _sum, _count } of spent.filter((row) => boards.includes(row.boardSlug))) {
      const counts = this.of(lane ?? NOBODY);
      counts.usd += _sum.costUsd ?? 0;
      counts.priced ||= _count.costUsd > 0;
      counts.unpriced ||= _count.costUsd < _count._all;
    }
    const unreported = await db.run.groupBy({
      by: ["lane", "claimedBy", "turns", "boardSlug"],
      where: { startedAt: during, subject: "card", costUsd: null, outcome: { in: ["completed", "review_requested"] } },
    });
    for (const runs of unreported) {
      const counts = this.lanes.get(credit(runs));
      if (counts && boards.includes(runs.boardSlug)) counts.unpriced = true;
    }
  }

  finish(): LaneInsight[] {
    const rows = [...this.lanes].map(([lane, counts]) => toLaneInsight(lane, counts));
    return rows.sort((a, b) => b.accepted - a.accepted || a.lane.localeCompare(b.lane));
  }

  private of(lane: string): Counts {
    const empty = { accepted: 0, firstReviews: 0, firstPasses: 0, sentBack: 0, usd: 0, priced: false, unpriced: false };
    const counts = this.lanes.get(lane) ?? empty;
    this.lanes.set(lane, counts);
    return counts;
  }
}

function toLaneInsight(lane: string, counts: Counts): LaneInsight {
  const { accepted, firstReviews, firstPasses, sentBack, usd } = counts;
  return {
    lane,
    accepted,
    first_reviews: firstReviews,
    first_pass_approvals: firstPasses,
    first_pass_rate: ratio(firstPasses, firstReviews),
    sent_back: sentBack,
    rework_per_accepted: ratio(sentBack, accepted),
    priced_usd: usd,
    cost_per_accepted_usd: counts.priced && !counts.unpriced ? ratio(usd, accepted) : null,
  };
}

function ratio(part: number, whole: number): number | null {
  return whole === 0 ? null : part / whole;
}
