import { slotsOn } from "./placement";
import type { FleetView, LaneView } from "./views/fleet";

export type LaneState = "paused" | "manual" | "stalled" | "full" | "working" | "waiting" | "idle";

/** Stalled is a queue whose hosts are all absent. Waiting is one that something else holds back, such as a board's pause. */
export function laneState(lane: LaneView, fleet: FleetView): LaneState {
  if (lane.pause || fleet.pause) return "paused";
  if (lane.kind === "manual") return lane.running > 0 ? "working" : "manual";
  const isServed = fleet.hosts.some((host) => host.state !== "absent" && slotsOn(host, lane.name));
  if (!isServed && lane.queued + lane.running > 0) return "stalled";
  if (lane.slots !== null && lane.running >= lane.slots) return "full";
  if (lane.running > 0) return "working";
  return lane.queued > 0 ? "waiting" : "idle";
}
