import { isIP } from "node:net";
import { hostname } from "node:os";
import { parse as parseCookies, serialize } from "cookie";
import { Refusal } from "@/lib/model/errors";
import { SESSION_SECONDS } from "@/lib/model/limits";
import type { Home } from "@/lib/platform/system/home";
import { publicUrlOf } from "@/lib/platform/system/server-record";

export const SESSION_COOKIE = "muster_session";

/** A bearer token wins over a cookie, so that a bad token is refused instead of falling back to a session. */
export function credentialOf(headers: Pick<Headers, "get">): { secret: string; fromCookie: boolean } | null {
  const authorization = headers.get("authorization");
  if (authorization !== null && !/^basic /i.test(authorization)) {
    return { secret: authorization.replace(/^bearer\s+/i, "").trim(), fromCookie: false };
  }
  const secret = parseCookies(headers.get("cookie") ?? "")[SESSION_COOKIE];
  return secret ? { secret, fromCookie: true } : null;
}

/** The Set-Cookie value that starts a session, or with null ends it. */
export function sessionCookie(home: Home, headers: Pick<Headers, "get">, secret: string | null): string {
  const publicUrl = new URL(publicUrlOf(home));
  return serialize(SESSION_COOKIE, secret ?? "", {
    path: "/",
    httpOnly: true,
    sameSite: "lax",
    secure: publicUrl.protocol === "https:" && hostnameOf(headers.get("host")) === publicUrl.hostname,
    maxAge: secret === null ? 0 : SESSION_SECONDS,
  });
}

/** Stops DNS rebinding: a foreign page can point its own name at this address, but cannot send another Host. */
export function requireKnownHost(home: Home, headers: Pick<Headers, "get">): void {
  const name = hostnameOf(headers.get("host"));
  if (name === "localhost" || isIP(name.replace(/^\[|\]$/g, "")) || name === hostname().toLowerCase()) return;
  if (name === new URL(publicUrlOf(home)).hostname) return;
  throw new Refusal(
    "forbidden",
    "Muster does not answer to this host name. Start it with --public-url to name its address.",
  );
}

/** A cookie rides along with a request from any site, so a write must show that it came from ours. */
export function requireSameOrigin(home: Home, headers: Headers): void {
  const origin = headers.get("origin");
  const site = headers.get("sec-fetch-site");
  const own =
    origin !== null && (origin === new URL(publicUrlOf(home)).origin || origin.split("://")[1] === headers.get("host"));
  if (origin === null ? site === null || site === "same-origin" : own) return;
  throw new Refusal("forbidden", "This request came from another site, and was refused.");
}

function hostnameOf(host: string | null): string {
  return URL.canParse(`http://${host}`) && host ? new URL(`http://${host}`).hostname : "";
}
