import { LOCAL_HOST } from "./access";
import { formatAge } from "./format";
import { describeGatePolicy, hasLabels, runsGate, slotsOn } from "./placement";
import type { CardFace, WhyView } from "./views/card";
import type { FleetView } from "./views/fleet";
import type { HostView } from "./views/hosts";
import { stuck } from "./why-view";

const ROUTER = "an orchestrator";

/** The hosts that could start the card now, given a slot, or else why there is none. */
export function hostsFor(
  { id, placement = {} }: Pick<CardFace, "id" | "placement">,
  lane: string,
  fleet: FleetView,
): HostView[] | WhyView {
  const { host: home, labels, gates = [] } = placement;
  const serving = fleet.hosts.filter((host) => slotsOn(host, lane));
  if (serving.length === 0) {
    const how = "Add the lane on a host, or assign the card to another";
    return stuck("no_host", `No host serves the lane ${lane}`, "an admin or an orchestrator", how, "hosts");
  }
  const near = serving.filter((host) => home === undefined || host.name === home);
  if (near.length === 0) {
    const isRevoked = fleet.hosts.some((host) => host.name === home && host.state === "revoked");
    const reason = `Its workspace is on the host ${home}, which ${isRevoked ? "has been revoked" : `does not serve the lane ${lane}`}`;
    const how = `Let it start afresh on another host${isRevoked ? "" : ", or assign it to a lane of that host"}`;
    return stuck("workspace_elsewhere", reason, ROUTER, how, `place ${id} --leave-workspace`);
  }
  const labelled = near.filter((host) => hasLabels(host, labels));
  const [first] = labelled;
  if (!first) {
    const reason = `No host ${home ? "with its workspace" : `of the lane ${lane}`} has the labels ${labels?.join(", ")}`;
    return stuck(
      "no_host_label",
      reason,
      ROUTER,
      "Change its labels, or label a host",
      `place ${id} --host-label none`,
    );
  }
  const willing = labelled.filter((host) => gates.every((gate) => runsGate(host.gates, gate)));
  const [fallback] = willing;
  if (!fallback) {
    const reason = `The host ${first.name} runs ${describeGatePolicy(first.gates)}, and the card has another`;
    return stuck("host_gates", reason, ROUTER, "Give it gates that the host runs", `checks ${id}`);
  }
  const up = willing.filter((host) => host.state === "up");
  return up.length > 0 ? up : explainAbsence(fallback, fleet, home ? `place ${id} --leave-workspace` : "hosts");
}

export function explainAbsence(host: HostView, fleet: FleetView, verb: string): WhyView {
  if (host.state === "draining") {
    const reason = `Waits for the host ${host.name}, which is drained`;
    return stuck("host_drained", reason, "an admin", "Let the host take work again", `hosts resume ${host.name}`);
  }
  if (host.name === LOCAL_HOST) {
    return stuck("dispatcher_down", "The dispatcher is not running", "an admin", "Start Muster's workers", "up");
  }
  const seen = host.last_contact_at === null ? "" : `, last heard ${formatAge(fleet.now - host.last_contact_at)} ago`;
  const how = `Wake ${host.name} or start its runner${verb === "hosts" ? "" : ", or let the card start afresh elsewhere"}`;
  return stuck("host_absent", `Waits for the host ${host.name}${seen}`, `${host.name}'s owner or ${ROUTER}`, how, verb);
}
