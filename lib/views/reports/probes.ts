import { loadFleet } from "@/lib/fleet";
import { can } from "@/lib/model/access";
import { CLOCKS } from "@/lib/model/clocks";
import { laneState } from "@/lib/model/lane-state";
import { configOf } from "@/lib/model/lanes";
import type { PauseView } from "@/lib/model/views/fleet";
import { type Context, inReadTransaction, type TaskContext } from "@/lib/platform/context";
import { offersOf } from "@/lib/runs/lanes";
import { listDiagnostics } from "@/lib/views/diagnostics";
import { inline } from "./text";

export interface Reading {
  /** Names the thing from one probe to the next. */
  key: string;
  subject: string;
  /** A change of this is news, so it holds no age or count, and does not tell busy from idle. */
  state: string;
  healthy: boolean;
  /** Said with a change, and never one itself. */
  detail?: string | null;
}

/** Runs outside any transaction, so it may ask another host. */
export type Probe = (ctx: TaskContext, board: string) => Promise<Reading[]>;

export const PROBES: readonly Probe[] = [
  ...[clocks, hosts, lanes, peersOfHosts, pauses, diagnostics].map(
    (probe): Probe =>
      (scope, board) =>
        inReadTransaction(scope, (ctx) => probe(ctx, board)),
  ),
  peers,
];

async function clocks(ctx: Context): Promise<Reading[]> {
  return (await loadFleet(ctx)).clocks.map(({ name, state, error }) => {
    const healthy = state === "working" || state === "idle";
    return {
      key: `clock:${name}`,
      subject: `${CLOCKS[name].label} clock`,
      state: healthy ? "up" : state,
      healthy,
      detail: error,
    };
  });
}

async function hosts(ctx: Context): Promise<Reading[]> {
  const others = (await loadFleet(ctx)).hosts.slice(1);
  return others.map(({ name, state }) => ({
    key: `host:${name}`,
    subject: `Host ${name}`,
    state,
    healthy: state !== "absent",
  }));
}

async function lanes(ctx: Context): Promise<Reading[]> {
  const fleet = await loadFleet(ctx);
  return fleet.lanes.map((lane) => {
    // A pause of everything is one piece of news, not one for each lane.
    const state = laneState(lane, { ...fleet, pause: null });
    const healthy = state !== "paused" && state !== "stalled" && state !== "unconfinable";
    const subject = `Lane ${lane.name}`;
    return {
      key: `lane:${lane.name}`,
      subject,
      state: healthy ? "available" : state,
      healthy,
      detail: lane.pause?.reason,
    };
  });
}

/** Only the host that serves a lane knows where its peer is, so these are its runner's last findings. */
async function peersOfHosts(ctx: Context): Promise<Reading[]> {
  const found = await ctx.db.host.findMany({ where: { revokedAt: null }, orderBy: { name: "asc" } });
  return found.flatMap((host) =>
    offersOf(host).flatMap(({ name, kind, refused, peer }) => {
      if (kind !== "a2a" || refused || !peer) return [];
      const detail = can(ctx.actor, "install") ? peer.detail : null;
      return { ...peer, key: `peer:${host.name}/${name}`, subject: `Peer ${name} on ${host.name}`, detail };
    }),
  );
}

async function peers(scope: TaskContext): Promise<Reading[]> {
  const found = await inReadTransaction(scope, (ctx) =>
    ctx.db.lane.findMany({ where: { kind: "a2a", remote: false }, orderBy: { name: "asc" } }),
  );
  if (found.length === 0) return [];
  const { checkPeer } = await import("@/lib/platform/net/a2a/health");
  return Promise.all(
    found.map(async (lane) => {
      const { state, healthy, detail } = await checkPeer(configOf(lane), scope.app.env, scope.app.clock);
      // The cause may name the peer's address, which is for those who may see a lane's settings.
      return {
        key: `peer:${lane.name}`,
        subject: `Peer ${lane.name}`,
        state,
        healthy,
        detail: can(scope.actor, "install") ? detail : null,
      };
    }),
  );
}

async function pauses(ctx: Context, board: string): Promise<Reading[]> {
  const fleet = await loadFleet(ctx);
  const reading = (key: string, subject: string, pause?: PauseView): Reading => ({
    key,
    subject,
    state: pause ? "paused" : "running",
    healthy: !pause,
    detail: pause?.reason,
  });
  return [
    reading("pause", "All work", fleet.pause),
    reading(`pause:${board}`, `Board ${board}`, fleet.boards.find(({ slug }) => slug === board)?.pause),
  ];
}

async function diagnostics(ctx: Context, board: string): Promise<Reading[]> {
  const { cards } = await listDiagnostics.run(ctx, { board, severity: "warning" });
  return cards.flatMap((card) =>
    card.diagnostics.map(({ kind, severity, title }) => ({
      key: `card:${card.task_id}:${kind}`,
      subject: `${card.task_id} ${inline(card.title, 60)} (${kind.replaceAll("_", " ")})`,
      state: severity,
      healthy: false,
      detail: title,
    })),
  );
}
