import { type AddressInfo, isIPv6 } from "node:net";
import { hostname } from "node:os";
import { messageOf, Refusal } from "@/lib/model/errors";
import { errorCode } from "@/lib/platform/system/files";
import { DEFAULT_PORT } from "@/lib/platform/system/server-record";

export interface WebOptions {
  /** 0 picks a free one. */
  port?: number;
  host?: string;
  publicUrl?: string;
}

export interface WebSettings extends WebOptions {
  port: number;
  host: string;
}

const LOOPBACK_OF: Record<string, string> = { "0.0.0.0": "127.0.0.1", "::": "::1" };

export function resolveWebOptions({ port = DEFAULT_PORT, host, publicUrl }: WebOptions): WebSettings {
  if (!Number.isInteger(port) || port < 0 || port > 65_535) {
    throw new Refusal("invalid", "--port must be a whole number from 0 to 65535.");
  }
  // To Node, an empty host means every interface.
  return {
    port,
    host: host?.replace(/^\[(.*)\]$/, "$1") || "127.0.0.1",
    publicUrl: publicUrl === undefined ? undefined : originOf(publicUrl),
  };
}

function originOf(text: string): string {
  const url = URL.canParse(text) ? new URL(text) : null;
  if (url && /^https?:$/.test(url.protocol) && url.href === `${url.origin}/`) return url.origin;
  throw new Refusal("invalid", "--public-url must be an address without a path, such as https://muster.example.com.");
}

/** Where this machine reaches a server that is bound to `address`, and where people do. */
export function addressesOf(settings: WebSettings, { address, port }: AddressInfo): { url: string; publicUrl: string } {
  const loopback = LOOPBACK_OF[address];
  return {
    url: httpUrl(loopback ?? address, port),
    publicUrl: settings.publicUrl ?? httpUrl(loopback ? hostname().toLowerCase() : settings.host, port),
  };
}

function httpUrl(host: string, port: number): string {
  return `http://${isIPv6(host) ? `[${host}]` : host}:${port}`;
}

export function listenRefusal({ host, port }: WebSettings, error: unknown): Refusal {
  const reasons: Record<string, string> = {
    EADDRINUSE: `Port ${port} on ${host} is in use. Stop what is using it, or choose another with --port.`,
    EACCES: `This user may not listen on port ${port}. Choose another with --port.`,
    EADDRNOTAVAIL: `${host} is not an address of this machine. Choose another with --host.`,
  };
  const reason = reasons[errorCode(error) ?? ""] ?? `Cannot listen on ${host}, port ${port}: ${messageOf(error)}`;
  return new Refusal("unavailable", reason);
}
