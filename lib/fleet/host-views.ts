import { LOCAL_HOST } from "@/lib/model/access";
import { confinementOf, type HostConfinement, isExempt, whyUnconfinable, wishesOf } from "@/lib/model/confinement";
import { hostJson } from "@/lib/model/json-columns";
import { configOf, type LaneKind } from "@/lib/model/lanes";
import { epoch } from "@/lib/model/time";
import { VERSION } from "@/lib/model/version";
import type { ConfineLevel, Confinement } from "@/lib/model/views/confinement";
import type { FleetView } from "@/lib/model/views/fleet";
import type { HostView } from "@/lib/model/views/hosts";
import { type Context, readSetting } from "@/lib/platform/context";
import type { Host, Lane } from "@/lib/platform/db";
import { offersOf, spawnsWorkers } from "@/lib/runs/lanes";
import { type Load, laneOnHost } from "./load";

const ASKING: FleetView["dispatcher"] = { alive: true, last_tick_at: null };

/** The server comes first in the list. */
export async function loadHosts(
  ctx: Context,
  lanes: Lane[],
  load: Load,
  dispatcher: FleetView["dispatcher"],
): Promise<HostView[]> {
  const others = await ctx.db.host.findMany({ orderBy: { name: "asc" } });
  return [await localHost(ctx, lanes, load, dispatcher), ...others.map((host) => toHostView(host, load))];
}

/** A host's view for its own runner. That the runner asks is proof enough that the dispatcher runs. */
export async function loadOwnHost(ctx: Context, name: string, lanes: Lane[], load: Load): Promise<HostView> {
  if (name === LOCAL_HOST) return localHost(ctx, lanes, load, ASKING);
  return toHostView(await ctx.db.host.findUniqueOrThrow({ where: { name } }), load);
}

async function localHost(
  ctx: Context,
  lanes: Lane[],
  load: Load,
  dispatcher: FleetView["dispatcher"],
): Promise<HostView> {
  const { labels, drained, confine = "standard", can_confine = null } = await readSetting(ctx, "local_host");
  const own = { level: confine, ability: can_confine };
  const confinementOfLane = (lane: Lane): Confinement => {
    const config = configOf(lane);
    const exempt = isExempt({ sample: lane.sample, command: config.command }, can_confine);
    return confinementOf(exempt ? { confine: "none" } : wishesOf(lane.kind, config), own);
  };
  return {
    name: LOCAL_HOST,
    state: stateOf(dispatcher.alive, drained),
    drained,
    labels,
    slots: await readSetting(ctx, "host_slots"),
    running: load.byHost.get(LOCAL_HOST) ?? 0,
    gates: "any",
    lanes: lanes
      .filter((lane) => spawnsWorkers(lane) && !lane.remote)
      .map((lane) => ({
        name: lane.name,
        kind: lane.kind as LaneKind,
        slots: lane.slots ?? 1,
        running: load.byLaneOnHost.get(laneOnHost(lane.name, LOCAL_HOST)) ?? 0,
        ...standing(confinementOfLane(lane), own, null),
      })),
    confine,
    can_confine,
    allowed_lanes: null,
    board_env: true,
    version: VERSION,
    joined_at: null,
    last_contact_at: dispatcher.last_tick_at,
    lease_seconds: null,
  };
}

/** A host does not serve a lane that it cannot confine as asked. */
function standing(
  confinement: Confinement,
  { ability }: HostConfinement,
  refused: string | null,
): Pick<HostView["lanes"][number], "confinement" | "refused"> {
  return { confinement, refused: refused ?? whyUnconfinable(confinement, ability) };
}

function toHostView(host: Host, load: Load): HostView {
  const drained = host.drainedAt !== null;
  const own = { level: (host.confine ?? "standard") as ConfineLevel, ability: hostJson.canConfine.read(host) };
  return {
    name: host.name,
    state: host.revokedAt ? "revoked" : stateOf(host.lostAt === null, drained),
    drained,
    labels: hostJson.labels.read(host),
    slots: host.slots,
    running: load.byHost.get(host.name) ?? 0,
    gates: hostJson.gates.read(host),
    lanes: offersOf(host).map(({ name, kind, slots, refused, ...wishes }) => ({
      name,
      kind,
      slots,
      running: load.byLaneOnHost.get(laneOnHost(name, host.name)) ?? 0,
      ...standing(confinementOf(wishes, own), own, refused),
    })),
    confine: own.level,
    can_confine: own.ability,
    allowed_lanes: hostJson.allowedLanes.read(host),
    board_env: host.boardEnv,
    version: host.version,
    joined_at: epoch(host.joinedAt),
    last_contact_at: epoch(host.lastSeenAt),
    lease_seconds: host.leaseSeconds,
  };
}

function stateOf(present: boolean, drained: boolean): HostView["state"] {
  if (!present) return "absent";
  return drained ? "draining" : "up";
}
