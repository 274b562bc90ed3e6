import { z } from "zod";
import { policyOf, toPauseView } from "@/lib/cards/boards";
import { spendByBoard, startOfDay } from "@/lib/cards/budgets";
import { LOCAL_HOST } from "@/lib/model/access";
import { slotsOn } from "@/lib/model/placement";
import { NOT_LANDED } from "@/lib/model/repositories";
import { addSeconds, epoch, RUNNER_LEASE_SECONDS } from "@/lib/model/time";
import { type FleetView, fleetView, laneView } from "@/lib/model/views/fleet";
import { boardScope, type Context, read, readSetting } from "@/lib/platform/context";
import { readBackupCondition } from "@/lib/platform/system/backup-state";
import { isAlive } from "@/lib/platform/system/processes";
import { toLaneView } from "@/lib/runs/lanes";
import { loadClocks } from "./clocks";
import { loadHosts } from "./host-views";
import { loadInUse } from "./load";

export const fleetStatus = read({
  summary: "Show the clocks, the slots in use, and what is paused",
  route: "GET /fleet",
  access: ["read"],
  input: z.strictObject({}),
  output: fleetView,
  run: loadFleet,
});

export const listLanes = read({
  summary: "List lanes",
  route: "GET /lanes",
  access: ["read"],
  input: z.strictObject({}),
  output: z.array(laneView),
  run: async (ctx) => (await loadFleet(ctx)).lanes,
});

export async function loadFleet(ctx: Context): Promise<FleetView> {
  const load = await loadInUse(ctx);
  const lanes = await ctx.db.lane.findMany({ orderBy: { name: "asc" } });
  const boards = await ctx.db.board.findMany({ where: { slug: boardScope(ctx.actor).boardSlug, archivedAt: null } });
  const ready = await ctx.db.tally.findMany({
    where: { boardSlug: { in: boards.map((board) => board.slug) }, status: "ready" },
  });
  const people = await ctx.db.person.findMany({
    where: { disabledAt: null },
    select: { name: true },
    orderBy: { name: "asc" },
  });
  const unlanded = await ctx.db.direct.all("Card", { landing: NOT_LANDED }, ["boardSlug", "status"]);
  const spendOf = await spendByBoard(ctx, startOfDay(ctx.now));
  const dispatcher = await dispatcherState(ctx);
  const hosts = await loadHosts(ctx, lanes, load, dispatcher);
  return {
    now: epoch(ctx.now),
    dispatcher,
    clocks: await loadClocks(ctx, dispatcher.alive),
    backup: readBackupCondition(ctx.app.home, ctx.now),
    pause: await readSetting(ctx, "pause"),
    slots: { used: load.byHost.get(LOCAL_HOST) ?? 0, total: hosts[0]?.slots ?? 0 },
    lanes: lanes.map((lane) =>
      toLaneView(ctx, lane, {
        running: load.byLane.get(lane.name) ?? 0,
        slotsElsewhere: hosts.slice(1).reduce((sum, host) => sum + (slotsOn(host, lane.name)?.slots ?? 0), 0),
        queued: ready.reduce((sum, tally) => sum + (tally.assignee === lane.name ? tally.count : 0), 0),
      }),
    ),
    hosts,
    boards: boards.map((board) => ({
      slug: board.slug,
      ready: ready.reduce((sum, tally) => sum + (tally.boardSlug === board.slug ? tally.count : 0), 0),
      unlanded: unlanded.filter(({ boardSlug, status }) => boardSlug === board.slug && status !== "archived").length,
      running: load.byBoard.get(board.slug) ?? 0,
      slots: policyOf(board).slots,
      pause: toPauseView(board),
      spend_today: spendOf(board.slug),
    })),
    people: people.map((person) => person.name),
  };
}

export async function dispatcherState(ctx: Context): Promise<FleetView["dispatcher"]> {
  const runners = await ctx.db.runner.findMany({
    where: { host: LOCAL_HOST, standing: true },
    orderBy: { lastSeenAt: "desc" },
    take: 10,
  });
  const cutoff = addSeconds(ctx.now, -RUNNER_LEASE_SECONDS);
  return {
    alive: runners.some((runner) => !runner.stoppedAt && runner.lastSeenAt > cutoff && isAlive(runner)),
    last_tick_at: epoch(runners[0]?.lastSeenAt ?? null),
  };
}
