import { isIP } from "node:net";
import ipaddr from "ipaddr.js";

const GLOBAL_IPV6 = ipaddr.parseCIDR("2000::/3");
const HOST_AND_PORT = /^(?<host>\[[\da-f:.]+\]|[\p{L}\p{N}_.-]+)(?::(?<port>\d{1,5}))?$/iu;

interface Place {
  /** As a URL spells it. */
  hostname: string;
  port?: number;
}

export interface Destination extends Place {
  port: number;
  /** What the name resolved to. */
  address: string;
}

export function isPublicAddress(address: string): boolean {
  const parsed = ipaddr.process(address);
  return parsed.range() === "unicast" && (parsed.kind() === "ipv4" || parsed.match(GLOBAL_IPV6));
}

export function mayConnect(destination: Destination, allowed: readonly string[]): boolean {
  return isPublicAddress(destination.address) || allowed.some((entry) => covers(entry, destination));
}

/** A host name or an address, with or without a port, or a range such as 10.1.0.0/16. */
export function isAllowListEntry(entry: string): boolean {
  return isRange(entry) || placeOf(entry) !== null;
}

/** A URL puts an IPv6 address in brackets. */
export function withoutBrackets(hostname: string): string {
  return hostname.replace(/^\[|\]$/g, "");
}

function covers(entry: string, { hostname, port, address }: Destination): boolean {
  const reached = ipaddr.process(address);
  if (isRange(entry)) {
    const range = ipaddr.parseCIDR(entry);
    return range[0].kind() === reached.kind() && reached.match(range);
  }
  const place = placeOf(entry);
  if (!place || (place.port ?? port) !== port) return false;
  const literal = withoutBrackets(place.hostname);
  return isIP(literal) ? ipaddr.process(literal).toString() === reached.toString() : place.hostname === hostname;
}

function isRange(entry: string): boolean {
  return ipaddr.isValidCIDR(entry) && isIP(entry.split("/")[0] ?? "") !== 0;
}

function placeOf(entry: string): Place | null {
  const { host, port } = HOST_AND_PORT.exec(isIP(entry) === 6 ? `[${entry}]` : entry)?.groups ?? {};
  const url = `http://${host}:${port ?? ""}`;
  if (host === undefined || !URL.canParse(url)) return null;
  return { hostname: new URL(url).hostname, port: port === undefined ? undefined : Number(port) };
}
