import { LOCAL_HOST } from "./access";
import { whyUnconfinable } from "./confinement";
import { formatAge } from "./format";
import {
  allowLaneAdvice,
  allowLaneVerb,
  describeGatePolicy,
  hasLabels,
  runsGate,
  runsSetUp,
  slotsOn,
} from "./placement";
import type { CardFace, WhyView } from "./views/card";
import type { FleetView } from "./views/fleet";
import type { HostView } from "./views/hosts";
import { stuck } from "./why-view";

const ROUTER = "an orchestrator";
const FOR_GOOD = ["no_host", "lane_refused", "cannot_confine", "workspace_elsewhere", "no_host_label", "host_gates"];

type Placed = Pick<CardFace, "id" | "placement" | "source">;

/** No amount of waiting will start such a card: someone must change it, or a host. */
export function fitsNoHost({ code }: WhyView): boolean {
  return FOR_GOOD.includes(code);
}

/** The hosts that could start the card now, given a slot, or else why there is none. */
export function hostsFor(card: Placed, lane: string, fleet: FleetView): HostView[] | WhyView {
  const { host: home } = card.placement ?? {};
  const serving = fleet.hosts.filter((host) => slotsOn(host, lane));
  const fitting = serving.filter((host) => fits(card, host));
  const [first] = fitting;
  if (!first) return explainRefusal(card, lane, fleet) ?? explainMisfit(card, lane, fleet, serving);
  const willing = fitting.filter((host) => runsGatesOf(card, host));
  const [fallback] = willing;
  if (!fallback) {
    const limit = `The host ${first.name} runs ${describeGatePolicy(first.gates)}`;
    if (card.source?.has_setup && !runsSetUp(first.gates)) {
      const how = "Give it to a lane on another host";
      return stuck("host_gates", `${limit}, and so no set-up command`, ROUTER, how, `assign ${card.id} LANE`);
    }
    const reason = `${limit}, and the card has another`;
    return stuck("host_gates", reason, ROUTER, "Give it gates that the host runs", `checks ${card.id}`);
  }
  const up = willing.filter((host) => host.state === "up");
  if (up.length > 0) return withinReach(card, up, fleet);
  const others = serving.filter((host) => home !== undefined && host.name !== home && runsGatesOf(card, host));
  return explainAbsence(fallback, fleet, others.length > 0 ? wayOut(card, others) : undefined);
}

/** A new checkout starts from the newest state of its target, which some hosts can learn only from the repository's home. */
function withinReach({ source, placement }: Placed, hosts: HostView[], fleet: FleetView): HostView[] | WhyView {
  const home = fleet.hosts.find(({ name }) => name === source?.home);
  if (!source || (home?.state !== "absent" && home?.state !== "revoked")) return hosts;
  const able = hosts.filter(({ name }) => name === placement?.host || source.hosts.includes(name));
  if (able.length > 0) return able;
  const why = explainAbsence(home, fleet);
  return { ...why, reason: `${why.reason}. The repository ${source.repo} has its home there` };
}

function fits({ placement: { host: home, labels } = {} }: Placed, host: HostView): boolean {
  return (home === undefined || host.name === home) && hasLabels(host, labels);
}

function runsGatesOf({ placement, source }: Placed, host: HostView): boolean {
  if (source?.has_setup && !runsSetUp(host.gates)) return false;
  return (placement?.gates ?? []).every((gate) => runsGate(host.gates, gate));
}

interface WayOut {
  how: string;
  verb: string;
}

/** How to free a card from its host. Leaving the workspace is not enough if no other host has the card's labels. */
function wayOut({ id, placement }: Placed, others: HostView[]): WayOut {
  const verb = `place ${id} --leave-workspace`;
  if (others.some((host) => hasLabels(host, placement?.labels))) {
    return { how: "let the card start afresh on another host", verb };
  }
  return {
    how: `drop the card's labels (${placement?.labels?.join(", ")}) and let it start afresh on another host`,
    verb: `${verb} --host-label none`,
  };
}

/** Explains the wait if a host that fits the card offers the lane, and the server has refused it that lane. */
function explainRefusal(card: Placed, lane: string, fleet: FleetView): WhyView | null {
  for (const host of fleet.hosts.filter((one) => one.state !== "revoked" && fits(card, one))) {
    const { refused, confinement } = host.lanes.find(({ name }) => name === lane) ?? {};
    if (!refused) continue;
    if (confinement && refused === whyUnconfinable(confinement, host.can_confine)) {
      const who = host.name === LOCAL_HOST ? "an admin" : `${host.name}'s owner`;
      const reason = `The host ${host.name} cannot confine the lane ${lane}. ${refused.replace(/\.$/, "")}`;
      return stuck("cannot_confine", reason, who, "Mend that on the host, and the card starts by itself", "doctor");
    }
    const cause = refused.replace(allowLaneAdvice(host.name, lane), "");
    const reason = `The host ${host.name} was refused the lane ${lane}. ${cause.replace(/\.$/, "")}`;
    return cause === refused
      ? stuck("lane_refused", reason, `${host.name}'s owner or an admin`, "Change the lane on one side", "hosts")
      : stuck("lane_refused", reason, "an admin", "Let the host serve the lane", allowLaneVerb(host.name, lane));
  }
  return null;
}

function explainMisfit(card: Placed, lane: string, fleet: FleetView, serving: HostView[]): WhyView {
  const { host: home, labels } = card.placement ?? {};
  const revoked = fleet.hosts.filter((host) => host.state === "revoked");
  const former = revoked.find((host) => fits(card, host) && host.lanes.some(({ name }) => name === lane));
  const since = former ? `, since ${former.name} was revoked` : "";
  if (serving.length === 0) {
    const how = "Add the lane on a host, or assign the card to another";
    return stuck("no_host", `No host serves the lane ${lane}${since}`, "an admin or an orchestrator", how, "hosts");
  }
  if (home !== undefined && !serving.some((host) => host.name === home)) {
    const isRevoked = revoked.some((host) => host.name === home);
    const reason = `Its workspace is on the host ${home}, which ${isRevoked ? "has been revoked" : `does not serve the lane ${lane}`}`;
    const { how, verb } = wayOut(card, serving);
    const first = isRevoked ? `Join ${home} again` : "Assign it to a lane of that host";
    return stuck("workspace_elsewhere", reason, ROUTER, `${first}, or ${how}`, verb);
  }
  const reason = `No host ${home ? "with its workspace" : `of the lane ${lane}`} has the labels ${labels?.join(", ")}${since}`;
  const how = "Change its labels, or label a host";
  return stuck("no_host_label", reason, ROUTER, how, `place ${card.id} --host-label none`);
}

export function explainAbsence(host: HostView, fleet: FleetView, otherwise?: WayOut): WhyView {
  if (host.state === "draining") {
    const reason = `Waits for the host ${host.name}, which is drained`;
    return stuck("host_drained", reason, "an admin", "Let the host take work again", `hosts resume ${host.name}`);
  }
  if (host.name === LOCAL_HOST) {
    return stuck("dispatcher_down", "The dispatcher is not running", "an admin", "Start Muster's workers", "up");
  }
  const seen = host.last_contact_at === null ? "" : `, last heard ${formatAge(fleet.now - host.last_contact_at)} ago`;
  const how = `Wake ${host.name} or start its runner${otherwise ? `, or ${otherwise.how}` : ""}`;
  const verb = otherwise?.verb ?? "hosts";
  return stuck("host_absent", `Waits for the host ${host.name}${seen}`, `${host.name}'s owner or ${ROUTER}`, how, verb);
}
