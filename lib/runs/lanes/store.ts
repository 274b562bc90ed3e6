import { toPauseView } from "@/lib/cards/boards";
import { can } from "@/lib/model/access";
import { Refusal } from "@/lib/model/errors";
import { configOf, type LaneKind, variablesOf } from "@/lib/model/lanes";
import type { LaneView } from "@/lib/model/views/fleet";
import type { Context } from "@/lib/platform/context";
import type { Lane } from "@/lib/platform/db";

export async function loadLane(ctx: Context, name: string): Promise<Lane> {
  const lane = await ctx.db.direct.one("Lane", { name });
  if (!lane) throw new Refusal("not_found", `There is no lane "${name}".`);
  return lane;
}

/** The model that a lane runs for work that may pin its own. */
export function declaredModel(pinned: string | null, lane: Pick<Lane, "config"> | null): string | null {
  return pinned ?? (lane && configOf(lane).model);
}

export function spawnsWorkers(lane: Pick<Lane, "kind">): boolean {
  return lane.kind !== "manual";
}

export function isPaused(lane: Lane, now: Date): boolean {
  return lane.pausedAt !== null && (lane.pausedUntil === null || lane.pausedUntil > now);
}

export function toLaneView(
  ctx: Context,
  lane: Lane,
  { slotsElsewhere, ...load }: { running: number; queued: number; slotsElsewhere: number },
): LaneView {
  const own = lane.remote ? 0 : lane.slots;
  const config = configOf(lane);
  const { env: _values, secret_env: _marks, ...settings } = config;
  return {
    name: lane.name,
    kind: lane.kind as LaneKind,
    description: lane.description,
    slots: own === null ? null : own + slotsElsewhere,
    server_slots: own,
    remote: lane.remote,
    ...load,
    roles: settings.roles,
    sample: lane.sample,
    pause: isPaused(lane, ctx.now) ? toPauseView(lane) : null,
    settings: can(ctx.actor, "install") ? { ...settings, ...variablesOf(config) } : null,
  };
}

/** The author key of whatever a lane's workers write. */
export function laneKey(name: string): string {
  return `lane:${name}`;
}
