import { Counter, Histogram, Registry } from "prom-client";
import { CREDIT_COLUMNS, loadCredit } from "@/lib/cards";
import { OUTCOMES } from "@/lib/model/outcomes";
import { addSeconds } from "@/lib/model/time";
import type { Context } from "@/lib/platform/context";
import type { Run } from "@/lib/platform/db";

/** Bounds a scrape. What is left over is counted by the next. */
const MOST_NEW_RUNS = 5000;
/** Below the number of parameters at which Prisma has to split a query. */
const IDS_A_QUERY = 500;
const DELAY_BUCKETS = [0.025, 0.05, 0.1, 0.25, 1, 5, 30, 120, 600, 3600];
const SELECT = { ...CREDIT_COLUMNS, id: true, cardId: true, runnerId: true, outcome: true, startedAt: true } as const;

type Seen = Pick<Run, keyof typeof SELECT>;

/**
 * Counts from the first scrape on, by reading the runs that are new or were open at the last one. So it sees the work
 * of every process and host, and adds nothing to a write.
 */
export class RunCounters {
  readonly registry = new Registry();
  private readonly ended = new Counter({
    name: "muster_runs_total",
    help: "Runs of a lane that have ended, by outcome",
    labelNames: ["lane", "outcome"],
    registers: [this.registry],
  });
  private readonly delay = new Histogram({
    name: "muster_dispatch_delay_seconds",
    help: "Time from a card joining its queue until a runner claimed it",
    labelNames: ["lane"],
    buckets: DELAY_BUCKETS,
    registers: [this.registry],
  });
  private readonly lanes = new Set<string>();
  private cursor: number | undefined;
  private open: number[] = [];

  private readonly since: Date;

  constructor(firstScrapeAt: Date) {
    // A claim may be dated before that scrape, and commit after it.
    this.since = addSeconds(firstScrapeAt, -60);
  }

  /** Calls must not overlap. */
  async catchUp(ctx: Context, lanes: string[]): Promise<void> {
    for (const lane of lanes) this.introduce(lane);
    if (this.cursor === undefined) return this.begin(ctx);
    const known = await inParts(this.open, (ids) =>
      ctx.db.run.findMany({ where: { id: { in: ids } }, select: SELECT }),
    );
    const page = await ctx.db.run.findMany({
      where: { id: { gt: this.cursor } },
      orderBy: { id: "asc" },
      take: MOST_NEW_RUNS,
      select: SELECT,
    });
    // An import brings runs that are new here, and long over.
    const fresh = page.filter((run) => run.outcome === null || run.startedAt >= this.since);
    const delays = await inParts(
      fresh.filter((run) => run.runnerId !== null),
      (runs) => delaysOf(ctx, runs),
    );
    const credit = await loadCredit(ctx);

    // Only now, so that a query that fails leaves nothing counted twice.
    for (const { lane, seconds } of delays) this.delay.observe({ lane }, seconds);
    const runs = [...known, ...fresh];
    for (const { outcome, ...run } of runs) {
      const lane = run.cardId === null ? run.lane : credit(run);
      if (lane !== null && outcome !== null && this.lanes.has(lane)) this.ended.inc({ lane, outcome });
    }
    this.open = runs.filter((run) => run.outcome === null).map((run) => run.id);
    this.cursor = page.at(-1)?.id ?? this.cursor;
  }

  private async begin({ db }: Context): Promise<void> {
    const live = await db.run.findMany({ where: { releasedAt: null }, select: SELECT });
    this.open = live.filter((run) => run.outcome === null).map((run) => run.id);
    this.cursor = (await db.run.findFirst({ orderBy: { id: "desc" }, select: { id: true } }))?.id ?? 0;
  }

  /** Prometheus sees an increase only in a series that it has seen before. */
  private introduce(lane: string): void {
    if (this.lanes.has(lane)) return;
    this.lanes.add(lane);
    this.delay.zero({ lane });
    for (const outcome of OUTCOMES) this.ended.inc({ lane, outcome }, 0);
  }
}

/** A card joined its queue with the move before the one that opened the run. */
async function delaysOf(ctx: Context, runs: Seen[]): Promise<{ lane: string; seconds: number }[]> {
  const events = await ctx.db.event.findMany({
    where: { cardId: { in: runs.flatMap((run) => run.cardId ?? []) }, status: { not: null } },
    select: { id: true, cardId: true, runId: true, status: true, createdAt: true },
  });
  const lastMoveAt = new Map<string | null, Date>();
  const waits = new Map<number | null, number>();
  for (const { cardId, runId, status, createdAt } of events.sort((a, b) => a.id - b.id)) {
    const queuedAt = lastMoveAt.get(cardId);
    if (status === "running" && queuedAt) waits.set(runId, Math.max(0, createdAt.getTime() - queuedAt.getTime()));
    lastMoveAt.set(cardId, createdAt);
  }
  return runs.flatMap(({ id, lane }) => {
    const wait = waits.get(id);
    return lane === null || wait === undefined ? [] : { lane, seconds: wait / 1000 };
  });
}

async function inParts<Item, Found>(items: Item[], find: (part: Item[]) => Promise<Found[]>): Promise<Found[]> {
  const found: Found[] = [];
  for (let start = 0; start < items.length; start += IDS_A_QUERY) {
    found.push(...(await find(items.slice(start, start + IDS_A_QUERY))));
  }
  return found;
}
