import { type CardRow, markAwaited, markUnroutable, wakeCard } from "@/lib/cards";
import { resolveAttention } from "@/lib/cards/attention";
import { finishWrites } from "@/lib/learning/patches";
import { SYSTEM } from "@/lib/model/access";
import { MAX_BACKOFF_SECONDS } from "@/lib/model/backoff";
import { addSeconds } from "@/lib/model/time";
import {
  type App,
  type Context,
  inReadTransaction,
  inWriteTransaction,
  type WriteContext,
} from "@/lib/platform/context";
import type { Lane, Prisma } from "@/lib/platform/db";
import { appendEvent } from "@/lib/platform/events";
import { failRun } from "@/lib/runs";
import { lapsedAlerts } from "@/lib/runs/breakers";
import { spawnsWorkers } from "@/lib/runs/lanes";

const BATCH = 200;
const NOT_PAUSED = { pausedAt: null, pausedUntil: null, pauseReason: null };

export interface UpkeepReport {
  woken: string[];
  /** Cards whose outside claim ran out of lease or of time. */
  reclaimed: string[];
  skipped_nonspawnable: string[];
  /** When something next falls due, if anything does. */
  nextAt: Date | null;
}

interface Due {
  wakes: CardRow[];
  /** Cards whose next try lies further ahead than any back-off, which means that the date has been set back. */
  stranded: CardRow[];
  lapsed: { id: number; timedOut: boolean }[];
  unroutable: CardRow[];
  awaited: CardRow[];
  lanes: string[];
  boards: string[];
  alerts: string[];
}

/** Does what time alone brings about. Each query is an index probe, so an idle pass costs the same at any size. */
export async function runUpkeep(app: App): Promise<UpkeepReport> {
  const scope = { app, actor: SYSTEM };
  const report: UpkeepReport = { woken: [], reclaimed: [], skipped_nonspawnable: [], nextAt: null };
  await finishWrites(app);
  const seen = await inReadTransaction(scope, async (ctx) => ({
    due: await findDue(ctx),
    nextAt: await nextDueAt(ctx),
  }));
  if (Object.values(seen.due).some((items) => items.length > 0)) {
    await inWriteTransaction(scope, async (ctx) => apply(ctx, await findDue(ctx), report));
  }
  return { ...report, nextAt: seen.nextAt };
}

async function apply(ctx: WriteContext, due: Due, report: UpkeepReport): Promise<void> {
  for (const card of due.wakes) {
    await wakeCard(ctx, card);
    report.woken.push(card.id);
  }
  for (const { seq } of due.stranded) await ctx.db.card.updateMany({ where: { seq }, data: { notBefore: null } });
  for (const { id, timedOut } of due.lapsed) {
    const run = await ctx.db.run.findUniqueOrThrow({ where: { id }, include: { card: { include: { board: true } } } });
    if (!run.card) continue;
    const error = timedOut
      ? `Ran past its limit of ${run.maxRuntimeSeconds} s`
      : `The claim of ${run.claimedBy} lapsed: no heartbeat for ${run.leaseSeconds} s`;
    await failRun(ctx, run.card as typeof run.card & CardRow, run.card.board, {
      outcome: timedOut ? "timed_out" : "stale",
      error,
    });
    report.reclaimed.push(run.card.id);
  }
  for (const card of due.unroutable) {
    await markUnroutable(ctx, card);
    report.skipped_nonspawnable.push(card.id);
  }
  for (const card of due.awaited) await markAwaited(ctx, card);
  for (const name of due.lanes) {
    await ctx.db.lane.update({ where: { name }, data: NOT_PAUSED });
    await appendEvent(ctx, { kind: "lane_resumed", payload: { lane: name } });
  }
  for (const slug of due.boards) {
    await ctx.db.board.update({ where: { slug }, data: NOT_PAUSED });
    await appendEvent(ctx, { kind: "board_resumed", boardSlug: slug });
  }
  for (const key of due.alerts) await resolveAttention(ctx, key);
}

async function findDue(ctx: Context): Promise<Due> {
  // Each query is ordered as its index is. Prisma would order by seq, which makes SQLite read every card.
  const cards = async (query: Pick<Prisma.CardFindManyArgs, "where" | "orderBy">): Promise<CardRow[]> =>
    (await ctx.db.card.findMany({ ...query, take: BATCH })) as CardRow[];
  const lanes = await ctx.db.direct.all("Lane", {}, ["name", "kind", "pausedUntil"]);
  const { people, unknown } = await idleAssignees(ctx, lanes);
  const ready = async (names: string[], where: { unroutable: false } | { awaitedId: null }): Promise<CardRow[]> =>
    names.length > 0 && (await ctx.db.direct.has("Card", { status: "ready", assignee: names, ...where }))
      ? cards({ where: { status: "ready", assignee: { in: names }, ...where }, orderBy: { assignee: "asc" } })
      : [];
  const waking = { wakeAt: { lte: ctx.now } };
  const stranded = { notBefore: { gt: addSeconds(ctx.now, MAX_BACKOFF_SECONDS) } };
  const claims = await outsideClaims(ctx);
  const boards = await ctx.db.direct.all("Board", { pausedUntil: { lte: ctx.now } }, ["slug"]);
  return {
    wakes: (await ctx.db.direct.has("Card", waking)) ? await cards({ where: waking, orderBy: { wakeAt: "asc" } }) : [],
    stranded: (await ctx.db.direct.has("Card", stranded))
      ? await cards({ where: stranded, orderBy: { notBefore: "asc" } })
      : [],
    lapsed: claims.filter((claim) => claim.endsAt <= ctx.now).slice(0, BATCH),
    unroutable: await ready(unknown, { unroutable: false }),
    awaited: await ready(people, { awaitedId: null }),
    lanes: lanes.filter((lane) => lane.pausedUntil && lane.pausedUntil <= ctx.now).map((lane) => lane.name),
    boards: boards.map((board) => board.slug),
    alerts: await lapsedAlerts(ctx),
  };
}

/** The assignees of ready cards that no worker will be started for: people, and names that resolve to nothing. */
async function idleAssignees(
  ctx: Context,
  lanes: Pick<Lane, "name" | "kind">[],
): Promise<{ people: string[]; unknown: string[] }> {
  const spawning = lanes.filter(spawnsWorkers).map((lane) => lane.name);
  const tallies = await ctx.db.direct.all("Tally", { status: "ready", count: { gt: 0 } });
  const names = tallies.map((tally) => tally.assignee).filter((name) => name !== "" && !spawning.includes(name));
  if (names.length === 0) return { people: [], unknown: [] };
  const found = await ctx.db.direct.all("Person", { name: names, disabledAt: null }, ["name"]);
  const people = found.map((person) => person.name);
  return {
    people,
    unknown: names.filter((name) => !people.includes(name) && !lanes.some((lane) => lane.name === name)),
  };
}

/** Supervised runs are left to their runners, which alone can tell when the processes are gone. */
async function outsideClaims(ctx: Context): Promise<{ id: number; endsAt: Date; timedOut: boolean }[]> {
  const columns = ["id", "leaseExpiresAt", "startedAt", "maxRuntimeSeconds"] as const;
  const runs = await ctx.db.direct.all("Run", { releasedAt: null, host: null }, columns);
  return runs.map(({ id, leaseExpiresAt, startedAt, maxRuntimeSeconds }) => {
    const lease = leaseExpiresAt?.getTime() ?? 0;
    const limit = startedAt.getTime() + (maxRuntimeSeconds ?? Number.POSITIVE_INFINITY) * 1000;
    return { id, endsAt: new Date(Math.min(lease, limit)), timedOut: limit < lease };
  });
}

async function nextDueAt(ctx: Context): Promise<Date | null> {
  const { direct } = ctx.db;
  const times = [
    await direct.next("Card", "wakeAt", ctx.now),
    await direct.next("Card", "notBefore", ctx.now),
    await direct.next("Lane", "pausedUntil", ctx.now),
    await direct.next("Board", "pausedUntil", ctx.now),
    ...(await outsideClaims(ctx)).map((claim) => claim.endsAt),
  ].flatMap((time) => time?.getTime() ?? []);
  return times.length === 0 ? null : new Date(times.reduce((a, b) => Math.min(a, b)));
}
