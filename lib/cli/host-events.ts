import type { EventKind, StoredPayload } from "@/lib/model/events";
import { describeAllowedLanes } from "@/lib/model/placement";
import type { EventView } from "@/lib/model/views/history";

/** This kind has every field that is told of any event about a host. */
type Payload = StoredPayload<"fleet_host_updated">;

const PREDICATES: Record<string, (payload: Payload) => string> = {
  fleet_host_joined: ({ allowed_lanes = null }) => `joined, and may serve ${describeAllowedLanes(allowed_lanes)}`,
  fleet_host_up: () => "is in contact",
  fleet_host_absent: () => "is absent",
  fleet_host_revoked: () => "was revoked",
  fleet_host_removed: () => "was removed",
  fleet_host_updated: (payload) => changesIn(payload).join(", and ") || "announced its lanes and settings",
  fleet_runner_started: () => "started its runner",
  fleet_runner_stopped: () => "stopped its runner",
} satisfies Partial<Record<EventKind, (payload: Payload) => string>>;

/** Null for an event that is not about a host. */
export function describeHostEvent({ kind, payload }: Pick<EventView, "kind" | "payload">): string | null {
  const given = (payload ?? {}) as Payload;
  const predicate = PREDICATES[kind];
  return predicate ? `The host ${given.host} ${predicate(given)}` : null;
}

function changesIn({ drained, allowed_lanes, add_lanes, board_env, labels }: Payload): string[] {
  return [
    drained !== undefined && (drained ? "is drained" : "takes work again"),
    allowed_lanes !== undefined && `may serve ${describeAllowedLanes(allowed_lanes)}`,
    add_lanes !== undefined && `may also serve ${add_lanes.join(", ")}`,
    board_env !== undefined && `is ${board_env ? "sent" : "not sent"} the boards' variables`,
    labels !== undefined && (labels.length > 0 ? `has the labels ${labels.join(", ")}` : "has no labels"),
  ].filter((change) => change !== false);
}
