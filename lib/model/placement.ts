import { LOCAL_HOST } from "./access";
import { confinementOf, describeConfinement, whyUnconfinable } from "./confinement";
import type { Confinement } from "./views/confinement";
import type { GatePolicy, HostView } from "./views/hosts";

export function slotsOn(host: HostView, lane: string): HostView["lanes"][number] | undefined {
  return host.state === "revoked" ? undefined : host.lanes.find(({ name, refused }) => name === lane && !refused);
}

export function hasLaneRoom(host: HostView, lane: string): boolean {
  const { slots = 0, running = 0 } = slotsOn(host, lane) ?? {};
  return running < slots;
}

/** How a host confines what names no level of its own, such as a job's script. */
export function usualConfinement({ confine: level, can_confine: ability }: HostView): Confinement {
  return confinementOf({}, { level, ability });
}

export function whyHostCannotConfine(host: HostView): string | null {
  return whyUnconfinable(usualConfinement(host), host.can_confine);
}

/** How a lane is confined, on each host that has it. */
export function confinementsOf(hosts: HostView[], lane: string): { host: HostView; confinement: Confinement }[] {
  return hosts.flatMap((host) => {
    const found = host.state !== "revoked" && host.lanes.find(({ name }) => name === lane);
    return found ? { host, confinement: found.confinement } : [];
  });
}

/** It names the hosts only where they differ. */
export function describeLaneConfinement(hosts: HostView[], lane: string): string {
  const all = confinementsOf(hosts, lane).map(({ host, confinement }) => ({
    host: host.name,
    words: whyUnconfinable(confinement, host.can_confine) ? "cannot be confined" : describeConfinement(confinement),
  }));
  const isAlike = all.every(({ words }) => words === all[0]?.words);
  return isAlike ? (all[0]?.words ?? "") : all.map(({ host, words }) => `${words} on ${host}`).join("; ");
}

export function hasLabels(host: Pick<HostView, "name" | "labels">, wanted: readonly string[] = []): boolean {
  return wanted.every((label) => label === host.name || host.labels.includes(label));
}

/** A gate with no name is a free shell line. */
export function runsGate(policy: GatePolicy, name: string | null): boolean {
  return policy === "any" || (name !== null && (policy === "named" || policy.includes(name)));
}

/** Like a named gate, a repository's set-up command is an admin's. */
export function runsSetUp(policy: GatePolicy): boolean {
  return typeof policy === "string";
}

export function describeGatePolicy(policy: GatePolicy): string {
  if (typeof policy === "string") return policy === "any" ? "any gate" : "only named gates";
  return policy.length === 0 ? "no gates" : `only the gates ${policy.join(", ")}`;
}

/** Releases that differ only in their last number speak the same protocol. */
export function versionMismatch(server: string, runner: string): string | null {
  const line = (version: string): string => version.split(".", 2).join(".");
  if (line(server) === line(runner)) return null;
  return (
    `This runner is Muster ${runner}, and the server is Muster ${server}. ` +
    `Install Muster ${line(server)} on the runner's host, and start the runner again.`
  );
}

export function describeAllowedLanes(allowed: HostView["allowed_lanes"]): string {
  if (allowed === null) return "any lane that has no role";
  return allowed.length === 0 ? "no lane" : `only ${allowed.join(", ")}`;
}

export function hostsOfLane(hosts: HostView[], lane: string): string[] {
  return hosts.flatMap((host) => (slotsOn(host, lane) ? host.name : []));
}

export function servedLanes(host: HostView): string[] {
  return host.lanes.flatMap(({ name }) => (slotsOn(host, name) ? name : []));
}

/** Names the host only if it is not the server. */
export function onHost(who: string, host: string | null | undefined): string {
  return host && host !== LOCAL_HOST ? `${who} on ${host}` : who;
}

/** The command adds the lane to the host's list and does not replace the list, so that one fix never undoes another. */
export function allowLaneVerb(host: string, lane: string): string {
  return `hosts set ${host} --add-lanes ${lane}`;
}

/** The sentence that ends the refusal of a lane, when the host lacks only an admin's permission to serve it. */
export function allowLaneAdvice(host: string, lane: string): string {
  return ` An admin can allow it: muster ${allowLaneVerb(host, lane)}`;
}

export function describeUnknownGates(names: string[]): string {
  const quoted = names.map((name) => `"${name}"`).join(" or ");
  return `The server has no gate named ${quoted}. --gates takes any, named, none, or names from \`muster gates\`.`;
}

export function isRemote(host: string | null | undefined): host is string {
  return Boolean(host) && host !== LOCAL_HOST;
}
