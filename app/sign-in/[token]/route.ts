import { currentApp } from "@/app/_server/app";
import { requireKnownHost, sessionCookie } from "@/lib/api/http";
import { invoke, toRefusal } from "@/lib/api/operations";
import { STRANGER } from "@/lib/model/access";

interface Context {
  params: Promise<{ token: string }>;
}

const PRIVATE = { "cache-control": "no-store" };
const PREFETCH_HEADERS = ["sec-purpose", "purpose", "x-purpose", "x-moz", "next-router-prefetch"];
const LINK_PREVIEWER =
  /bot\b|crawler|spider|preview|unfurl|externalhit|whatsapp|slack|teams|synapse|mattermost|rocket\.chat|zulip|iframely|embedly|kakaotalk-scrap|ms-office/i;

// Over plain HTTP, except to loopback, a browser does not say that it navigates. Its user is one press from signing in.
const CONFIRMATION = `<!doctype html><html lang="en"><meta charset="utf-8">
<meta name="viewport" content="width=device-width"><meta name="color-scheme" content="light dark">
<title>Sign in to Muster</title>
<form method="post" style="font:16px system-ui;text-align:center;margin-top:30vh">
<p>This link signs you in to Muster, once.</p><button style="font:inherit;padding:.5em 2em">Sign in</button></form></html>`;

/** The link works once, so whatever only looks at it must leave it unused. */
export async function GET(request: Request, context: Context): Promise<Response> {
  // A browser throws a failed prefetch away, and asks again when the person really goes there.
  if (PREFETCH_HEADERS.some((name) => request.headers.has(name))) {
    return new Response(null, { status: 503, headers: PRIVATE });
  }
  if (isOpenedInBrowser(request.headers)) return POST(request, context);
  return new Response(CONFIRMATION, { headers: { ...PRIVATE, "content-type": "text/html; charset=utf-8" } });
}

/** A preview may pose as any browser, but only a real tab says that it navigates. Some previews use one, by name. */
function isOpenedInBrowser(headers: Headers): boolean {
  const navigates = headers.get("sec-fetch-mode") === "navigate" && headers.get("sec-fetch-dest") === "document";
  return navigates && !LINK_PREVIEWER.test(headers.get("user-agent") ?? "");
}

export function HEAD(): Response {
  return new Response(null, { headers: PRIVATE });
}

export async function POST({ headers }: Request, { params }: Context): Promise<Response> {
  const app = currentApp();
  try {
    requireKnownHost(app.home, headers);
    const { session, first_admin } = await invoke(app, STRANGER, "sessions.redeemLink", await params);
    return seeOther(first_admin ? "/welcome" : "/", { "set-cookie": sessionCookie(app.home, headers, session) });
  } catch (error) {
    const { code } = toRefusal(app, error);
    return seeOther(`/sign-in?link=${code === "unauthenticated" || code === "invalid" ? "used" : "failed"}`);
  }
}

/** Relative, because behind a reverse proxy this server does not know the address that the browser used. */
function seeOther(location: string, headers: Record<string, string> = {}): Response {
  return new Response(null, { status: 303, headers: { ...PRIVATE, ...headers, location } });
}
