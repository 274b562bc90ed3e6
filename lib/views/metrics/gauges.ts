import { statfsSync } from "node:fs";
import { Gauge, type Registry } from "prom-client";
import { isAlarming } from "@/lib/model/backup-alarm";
import { STATUSES } from "@/lib/model/statuses";
import { epoch } from "@/lib/model/time";
import type { FleetView } from "@/lib/model/views/fleet";
import type { Context } from "@/lib/platform/context";

type Sample = [labels: Record<string, string>, value: number | boolean];
type AddGauge = (name: string, help: string, samples: Sample[]) => void;

/** The present state. It comes from tallies, live runs and index probes, and so costs the same at any number of cards. */
export async function addGauges(ctx: Context, fleet: FleetView, registry: Registry): Promise<void> {
  const add: AddGauge = (name, help, samples) => {
    const labelNames = Object.keys(samples[0]?.[0] ?? {});
    const gauge = new Gauge({ name: `muster_${name}`, help, labelNames, registers: [registry] });
    // Without this, one with no samples would read as zero.
    gauge.remove({});
    for (const [labels, value] of samples) gauge.set(labels, Number(value));
  };
  await addBoards(ctx, fleet, add);
  addFleet(fleet, add);

  const pending = await ctx.db.delivery.count({ where: { state: "pending" } });
  add("deliveries_pending", "Notifications that have not arrived yet", [[{}, pending]]);
  add("backup_overdue", "1 while the daily backup is late or has failed", [[{}, isAlarming(fleet.backup)]]);
  const { bavail, bsize } = statfsSync(ctx.app.home.root);
  add("disk_free_bytes", "Room on the disk of the data folder", [[{}, bavail * bsize]]);
}

async function addBoards(ctx: Context, fleet: FleetView, add: AddGauge): Promise<void> {
  const tallies = await ctx.db.tally.groupBy({ by: ["boardSlug", "status"], _sum: { count: true } });
  const counts = new Map(tallies.map(({ boardSlug, status, _sum }) => [`${boardSlug}/${status}`, _sum.count]));
  const cards: Sample[] = [];
  const waits: Sample[] = [];
  for (const { slug: board } of fleet.boards) {
    for (const status of STATUSES) {
      const count = counts.get(`${board}/${status}`) ?? 0;
      cards.push([{ board, status }, count]);
      if (status !== "ready" && status !== "review" && status !== "blocked") continue;
      waits.push([{ board, status }, count === 0 ? 0 : await longestWait(ctx, board, status)]);
    }
  }
  add("cards", "Cards on an open board, by status", cards);
  add("oldest_card_seconds", "The longest that a card has now been ready, in review or blocked", waits);
}

async function longestWait(ctx: Context, boardSlug: string, status: string): Promise<number> {
  const oldest = await ctx.db.card.findFirst({
    where: { boardSlug, status },
    orderBy: { statusSince: "asc" },
    select: { statusSince: true },
  });
  return Math.max(0, epoch(ctx.now) - epoch(oldest?.statusSince ?? ctx.now));
}

function addFleet({ lanes, clocks, hosts, pause, now }: FleetView, add: AddGauge): void {
  const byLane = (measure: (lane: FleetView["lanes"][number]) => Sample[1]): Sample[] =>
    lanes.map((lane) => [{ lane: lane.name }, measure(lane)]);
  const byClock = (measure: (clock: FleetView["clocks"][number]) => Sample[1]): Sample[] =>
    clocks.map((clock) => [{ clock: clock.name }, measure(clock)]);

  add(
    "queue_depth",
    "Ready cards of a lane",
    byLane((lane) => lane.queued),
  );
  add(
    "lane_running",
    "Slots of a lane in use",
    byLane((lane) => lane.running),
  );
  add(
    "lane_paused",
    "1 while a lane is paused, alone or with everything",
    byLane((lane) => Boolean(lane.pause ?? pause)),
  );
  add(
    "clock_up",
    "1 while a clock ticks without failing",
    byClock(({ state }) => state === "working" || state === "idle"),
  );
  add(
    "clock_age_seconds",
    "Time since a clock last recorded a tick",
    clocks.flatMap(({ name, last_tick_at: at }): Sample[] =>
      at === null ? [] : [[{ clock: name }, Math.max(0, now - at)]],
    ),
  );
  add(
    "host_up",
    "1 while the runner of a host is in contact",
    hosts.filter(({ state }) => state !== "revoked").map(({ name, state }) => [{ host: name }, state !== "absent"]),
  );
}
