/** Set by the proxy, because a layout is not told which address was asked for. */
export const PATH_HEADER = "x-muster-path";

const BASE = "http://muster.invalid";

/** Where to go after signing in: a page of this site, whatever `next` says. */
export function safeDestination(next: unknown): string {
  if (typeof next !== "string" || !next.startsWith("/") || !URL.canParse(next, BASE)) return "/";
  const url = new URL(next, BASE);
  // A sign-in link as the destination would swap the session for someone else's.
  if (url.origin !== BASE || /^\/(\/|sign-in|api\/)/.test(url.pathname)) return "/";
  return url.pathname + url.search;
}

export function signInPath(next: unknown): string {
  const destination = safeDestination(next);
  return destination === "/" ? "/sign-in" : `/sign-in?next=${encodeURIComponent(destination)}`;
}
