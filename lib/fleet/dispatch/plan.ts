import { storedGates, type Trip } from "@/lib/cards";
import { policyOf } from "@/lib/cards/boards";
import { outOfReach } from "@/lib/cards/repositories";
import { seesBoard } from "@/lib/model/access";
import { cardJson } from "@/lib/model/json-columns";
import { configOf } from "@/lib/model/lanes";
import { hasLabels, runsGate, runsSetUp } from "@/lib/model/placement";
import type { HostView } from "@/lib/model/views/hosts";
import { type Context, readSetting } from "@/lib/platform/context";
import type { Board, Lane, Prisma } from "@/lib/platform/db";
import { findTrip } from "@/lib/runs/breakers";
import { isPaused, laneKey, spawnsWorkers } from "@/lib/runs/lanes";
import { roomOn } from "./room";

export interface Start {
  cardId: string;
  lane: Lane;
  board: Board;
  /** The card has reached a limit, and is to be halted instead of started. */
  trip: Trip | null;
}

interface Candidate extends Start {
  priority: number;
  seq: number;
}

interface Fitting {
  host: HostView;
  where: Prisma.CardWhereInput[];
}

interface Queue {
  board: Board;
  lane: Lane;
  status: string;
  fitting: Fitting;
}

interface BoardQueue {
  running: number;
  limit: number;
  /** Grows with each start, so the board with the smallest has waited longest for one. */
  lastServed: number;
  candidates: Candidate[];
}

/**
 * Chooses what to start on a host. Each free slot goes to the board with the fewest runs, then to the one served
 * longest ago; within a board, to the highest priority, then the oldest card. Reads only the head of each queue.
 */
export async function planStarts(
  ctx: Context,
  hostName: string,
  options: { max?: number; board?: string },
): Promise<Start[]> {
  if (options.max === 0) return [];
  const allLanes = await ctx.db.direct.all("Lane");
  const lanes = allLanes.filter((lane) => spawnsWorkers(lane) && !isPaused(lane, ctx.now));
  if (lanes.length === 0) return [];
  const tallies = await ctx.db.direct.all("Tally", {
    boardSlug: options.board,
    status: ["ready", "review"],
    assignee: lanes.map((lane) => lane.name),
    count: { gt: 0 },
  });
  const waiting = tallies.filter((tally) => seesBoard(ctx.actor, tally.boardSlug));
  if (waiting.length === 0 || (await readSetting(ctx, "pause"))) return [];

  const { host, load, laneFree, free: hostFree } = await roomOn(ctx, hostName, lanes);
  const free = Math.min(hostFree, options.max ?? hostFree);
  if (host.state !== "up" || free <= 0 || !waiting.some(({ assignee }) => (laneFree.get(assignee) ?? 0) > 0)) return [];
  const fitting = await cardsFitting(ctx, host);
  const slugs = [...new Set(waiting.map((tally) => tally.boardSlug))];
  const boards = await ctx.db.direct.all("Board", { slug: slugs, archivedAt: null, pausedAt: null });

  const queues: BoardQueue[] = [];
  for (const board of boards) {
    const running = load.byBoard.get(board.slug) ?? 0;
    const limit = policyOf(board).slots ?? Number.POSITIVE_INFINITY;
    const candidates: Candidate[] = [];
    for (const { status, assignee } of waiting.filter((tally) => tally.boardSlug === board.slug)) {
      const lane = lanes.find((candidate) => candidate.name === assignee);
      const take = Math.min(free, limit - running, laneFree.get(assignee) ?? 0);
      if (lane && take > 0) candidates.push(...(await queueHead(ctx, { board, lane, status, fitting }, take)));
    }
    if (candidates.length === 0) continue;
    candidates.sort((a, b) => b.priority - a.priority || a.seq - b.seq);
    queues.push({ running, limit, candidates, lastServed: boards.length > 1 ? await lastRunId(ctx, board) : 0 });
  }
  return deal(queues, laneFree, free);
}

function deal(queues: BoardQueue[], laneFree: Map<string, number>, slots: number): Start[] {
  const picks: Start[] = [];
  let turn = Math.max(0, ...queues.map((queue) => queue.lastServed));
  for (let free = slots; free > 0; ) {
    const [queue] = queues
      .filter(({ candidates, running, limit }) => candidates.length > 0 && running < limit)
      .sort((a, b) => a.running - b.running || a.lastServed - b.lastServed);
    const pick = queue?.candidates.shift();
    if (!queue || !pick) break;
    const room = laneFree.get(pick.lane.name) ?? 0;
    if (room <= 0) continue;
    picks.push(pick);
    if (pick.trip) continue;
    laneFree.set(pick.lane.name, room - 1);
    queue.running++;
    queue.lastServed = ++turn;
    free--;
  }
  return picks;
}

/** A filter for the cards that fit the host: those with no workspace elsewhere, and no label that the host lacks. */
async function cardsFitting(ctx: Context, host: HostView): Promise<Fitting> {
  // Hops along the index, and so reads one card for each set of labels.
  const asked: string[] = [];
  for (;;) {
    const labels = await ctx.db.direct.next("Card", "hostLabels", asked.at(-1) ?? "");
    if (labels === null) break;
    asked.push(labels);
  }
  const met = asked.filter((hostLabels) => hasLabels(host, cardJson.hostLabels.read({ hostLabels })));
  const anywhere = { OR: [{ workspaceHost: null }, { workspaceHost: host.name }] };
  const labelled = asked.length > 0 ? [{ OR: [{ hostLabels: null }, { hostLabels: { in: met } }] }] : [];
  // A checkout starts from the newest state of its target, which may be known only at the repository's home.
  const away = (await outOfReach(ctx, host.name)).map(({ name }) => name);
  const reachable = { OR: [{ repoName: null }, { repoName: { notIn: away } }, { workspaceHost: host.name }] };
  const where: Prisma.CardWhereInput[] = [anywhere, ...labelled, ...(away.length > 0 ? [reachable] : [])];
  if (!runsSetUp(host.gates)) {
    const plain = await ctx.db.direct.all("Repository", { setup: null }, ["name"]);
    where.push({ OR: [{ repoName: null }, { repoName: { in: plain.map(({ name }) => name) } }] });
  }
  return { host, where };
}

/** Only a person can approve the others. */
const NOT_UNJUDGED: Prisma.CardWhereInput = { OR: [{ mark: null }, { mark: { not: "unjudged" } }] };

async function queueHead(ctx: Context, { board, lane, status, fitting }: Queue, take: number): Promise<Candidate[]> {
  if (status === "review" && !configOf(lane).roles.includes("reviewer")) return [];
  const where: Prisma.CardWhereInput = {
    status,
    assignee: lane.name,
    unroutable: false,
    boardSlug: board.slug,
    stoppingRunId: null,
    NOT: { notBefore: { not: null, gt: ctx.now } },
    AND: status === "review" ? [...fitting.where, NOT_UNJUDGED] : fitting.where,
    ...(status === "review" && reviewableBy(lane)),
  };
  const cards = await ctx.db.card.findMany({
    where: { ...where, ...(await withGatesOf(ctx, fitting.host, where)) },
    omit: { body: true, result: true },
    orderBy: [{ priority: "desc" }, { seq: "asc" }],
    take,
  });
  const candidates: Candidate[] = [];
  for (const card of cards) {
    const { id: cardId, priority, seq } = card;
    candidates.push({ cardId, priority, seq, lane, board, trip: await findTrip(ctx, card, board) });
  }
  return candidates;
}

async function withGatesOf(ctx: Context, host: HostView, where: Prisma.CardWhereInput): Promise<Prisma.CardWhereInput> {
  if (host.gates === "any") return {};
  const lists = await ctx.db.card.groupBy({ by: ["gates"], where });
  const allowed = lists.filter((card) => storedGates(card).every(({ name }) => runsGate(host.gates, name)));
  return { OR: [{ gates: null }, { gates: { in: allowed.flatMap(({ gates }) => gates ?? []) } }] };
}

function reviewableBy(lane: Lane): Prisma.CardWhereInput {
  return {
    reviewer: lane.name,
    landing: null,
    handoffs: { none: { submittedByKey: laneKey(lane.name) } },
    parentLinks: { none: { kind: "gates", parent: { completedAt: null } } },
  };
}

async function lastRunId(ctx: Context, board: Board): Promise<number> {
  const run = await ctx.db.run.findFirst({
    where: { boardSlug: board.slug },
    orderBy: { id: "desc" },
    select: { id: true },
  });
  return run?.id ?? 0;
}
