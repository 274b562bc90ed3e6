import { WAIT_STATUSES, type WaitStatus } from "@/lib/model/insights";
import { FLOW_STATUSES, type FlowStatus, type InsightDay, type InsightsView } from "@/lib/model/views/insights";
import type { History, Stay } from "./histories";
import { contains, type Period, type Span } from "./period";
import { spreadOf } from "./spread";

/** A card counts once: at its last move to done in the period, unless it was taken up again before the period's end. */
export function acceptance({ stays }: History, period: Span): Stay | undefined {
  const last = stays.findLast(({ start, status }) => start < period.end && status !== "archived");
  return last?.status === "done" && contains(period, last.start) ? last : undefined;
}

function zeros<Key extends string>(keys: readonly Key[]): Record<Key, number> {
  return Object.fromEntries(keys.map((key) => [key, 0])) as Record<Key, number>;
}

const isFlow = (status: string): status is FlowStatus => FLOW_STATUSES.includes(status as FlowStatus);
const isWait = (status: string): status is WaitStatus => WAIT_STATUSES.includes(status as WaitStatus);

/** Adds up, day by day, what cards did. */
export class FlowTotals {
  private readonly days;
  private readonly waits: number[] = [];
  /** The open cards of today, less each one that is added. What is left has stood still since the period began. */
  private readonly still = zeros(FLOW_STATUSES);

  constructor(
    private readonly period: Period,
    open: { status: string; count: number }[],
  ) {
    for (const { status, count } of open) if (isFlow(status)) this.still[status] += count;
    this.days = period.days.map((day) => ({
      ...day,
      accepted: 0,
      cycles: [] as number[],
      flow: zeros(FLOW_STATUSES),
      waited: zeros(WAIT_STATUSES),
    }));
  }

  add(history: History): void {
    const present = history.stays.at(-1)?.status ?? "archived";
    if (isFlow(present)) this.still[present] -= 1;
    for (const stay of history.stays) {
      this.addStay(stay, 1);
      if (isWait(stay.status) && contains(this.period, stay.end)) this.waits.push((stay.end - stay.start) / 1000);
    }
    const done = acceptance(history, this.period);
    const day = done && this.days.find((candidate) => contains(candidate, done.start));
    if (!done || !day) return;
    day.accepted += 1;
    const claimed = history.stays.find(({ status, start }) => status === "running" && start <= done.start);
    if (claimed) day.cycles.push((done.start - claimed.start) / 1000);
  }

  /** Called once, after the last card. */
  finish(): Pick<InsightsView, "accepted" | "cycle_time" | "waits" | "waiting_seconds" | "days"> {
    for (const status of FLOW_STATUSES) {
      this.addStay(
        { status, start: this.period.start, end: Number.POSITIVE_INFINITY },
        Math.max(0, this.still[status]),
      );
    }
    const waiting_seconds = zeros(WAIT_STATUSES);
    let done = 0;
    const days = this.days.map(({ date, accepted, cycles, flow, waited }): InsightDay => {
      done += accepted;
      for (const status of WAIT_STATUSES) {
        waiting_seconds[status] += waited[status];
      }
      return { date, accepted, flow: { ...flow, done }, cycle_time: spreadOf(cycles), waiting_seconds: waited };
    });
    const cycle_time = spreadOf(this.days.flatMap((day) => day.cycles));
    return { accepted: done, cycle_time, waits: spreadOf(this.waits), waiting_seconds, days };
  }

  private addStay({ status, start, end }: Omit<Stay, "kind">, cards: number): void {
    if (!isFlow(status)) return;
    for (const day of this.days) {
      if (day.start >= end) break;
      if (day.end <= start) continue;
      if (end >= day.end) day.flow[status] += cards;
      // Whole seconds, so that the instant by which today outlasts now adds nothing.
      const seconds = Math.floor(Math.min(end, day.end) / 1000) - Math.floor(Math.max(start, day.start) / 1000);
      if (isWait(status)) day.waited[status] += cards * seconds;
    }
  }
}
