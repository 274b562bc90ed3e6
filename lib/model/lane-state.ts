import { whyUnconfinable } from "./confinement";
import { confinementsOf, slotsOn } from "./placement";
import type { FleetView, LaneView } from "./views/fleet";

export type LaneState = "paused" | "manual" | "unconfinable" | "stalled" | "full" | "working" | "waiting" | "idle";

/**
 * A lane is stalled when it has a queue and all its hosts are absent. It is waiting when something else holds its queue
 * back, such as a board's pause.
 */
export function laneState(lane: LaneView, fleet: FleetView): LaneState {
  if (lane.pause || fleet.pause) return "paused";
  if (lane.kind === "manual") return lane.running > 0 ? "working" : "manual";
  const isServed = fleet.hosts.some((host) => host.state !== "absent" && slotsOn(host, lane.name));
  const isUnable = confinementsOf(fleet.hosts, lane.name).some(({ host, confinement }) =>
    whyUnconfinable(confinement, host.can_confine),
  );
  if (!isServed && isUnable) return "unconfinable";
  if (!isServed && lane.queued + lane.running > 0) return "stalled";
  if (lane.slots !== null && lane.running >= lane.slots) return "full";
  if (lane.running > 0) return "working";
  return lane.queued > 0 ? "waiting" : "idle";
}
