import { LOCAL_HOST } from "./access";
import type { GatePolicy, HostView } from "./views/hosts";

export function slotsOn(host: HostView, lane: string): HostView["lanes"][number] | undefined {
  return host.state === "revoked" ? undefined : host.lanes.find(({ name, refused }) => name === lane && !refused);
}

export function hasLaneRoom(host: HostView, lane: string): boolean {
  const { slots = 0, running = 0 } = slotsOn(host, lane) ?? {};
  return running < slots;
}

export function hasLabels(host: Pick<HostView, "name" | "labels">, wanted: readonly string[] = []): boolean {
  return wanted.every((label) => label === host.name || host.labels.includes(label));
}

/** A gate with no name is a free shell line. */
export function runsGate(policy: GatePolicy, name: string | null): boolean {
  return policy === "any" || (name !== null && (policy === "named" || policy.includes(name)));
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
