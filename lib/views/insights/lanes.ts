import type { EventKind } from "@/lib/model/events";
import type { LaneInsight } from "@/lib/model/views/insights";
import type { Context } from "@/lib/platform/context";
import { acceptance } from "./flow";
import type { History } from "./histories";
import { contains, type Span } from "./period";

const DECISIONS: string[] = ["approved", "changes_requested", "rejected"] satisfies EventKind[];
const SEND_BACKS: string[] = ["changes_requested", "review_reopened"] satisfies EventKind[];

interface Counts {
  accepted: number;
  firstReviews: number;
  firstPasses: number;
  sentBack: number;
  usd: number;
  priced: boolean;
  unpriced: boolean;
}

/** Adds up what each lane's work came to, and what it cost. */
export class LaneTotals {
  private readonly lanes = new Map<string | null, Counts>();

  constructor(private readonly period: Span) {}

  add(history: History): void {
    const { stays, laneAt } = history;
    const done = acceptance(history, this.period);
    if (done) this.of(laneAt(done.start)).accepted += 1;
    const first = stays.find(({ kind }) => DECISIONS.includes(kind));
    if (first && contains(this.period, first.start)) {
      const counts = this.of(laneAt(first.start));
      counts.firstReviews += 1;
      if (first.kind === "approved") counts.firstPasses += 1;
    }
    for (const [step, { kind, status, start }] of stays.entries()) {
      const reopened = stays[step - 1]?.status === "done" && status !== "archived";
      if ((reopened || SEND_BACKS.includes(kind)) && contains(this.period, start)) this.of(laneAt(start)).sentBack += 1;
    }
  }

  /** All of a lane's spend counts, so that what it wasted on failed and cancelled cards shows. */
  async addCosts({ db }: Context, boards: string[]): Promise<void> {
    const during = { gte: new Date(this.period.start), lt: new Date(this.period.end) };
    const spent = await db.spend.groupBy({
      by: ["lane", "boardSlug"],
      where: { createdAt: during, NOT: { cardId: null } },
      _sum: { costUsd: true },
      _count: { _all: true, costUsd: true },
    });
    for (const { lane, _sum, _count } of spent.filter((row) => boards.includes(row.boardSlug))) {
      const counts = this.of(lane);
      counts.usd += _sum.costUsd ?? 0;
      counts.priced ||= _count.costUsd > 0;
      counts.unpriced ||= _count.costUsd < _count._all;
    }
    const silent = await db.run.groupBy({
      by: ["lane", "boardSlug"],
      where: { startedAt: during, subject: "card", costUsd: null, outcome: { in: ["completed", "review_requested"] } },
    });
    for (const { lane, boardSlug } of silent) {
      const counts = this.lanes.get(lane);
      if (counts && boards.includes(boardSlug)) counts.unpriced = true;
    }
  }

  finish(): LaneInsight[] {
    const rows = [...this.lanes].flatMap(([lane, counts]) => (lane === null ? [] : toLaneInsight(lane, counts)));
    return rows.sort((a, b) => b.accepted - a.accepted || a.lane.localeCompare(b.lane));
  }

  private of(lane: string | null): Counts {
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
