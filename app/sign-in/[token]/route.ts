import { currentApp } from "@/app/_server/app";
import { findCaller } from "@/app/_server/caller";
import { requireKnownHost, requireSameOrigin, sessionCookie } from "@/lib/api/http";
import { invoke, toRefusal } from "@/lib/api/operations";
import { type Actor, can, STRANGER } from "@/lib/model/access";

interface Context {
  params: Promise<{ token: string }>;
}

const PRIVATE = { "cache-control": "no-store" };
const BUTTON = 'style="font:inherit;padding:.5em 2em"';
const PREFETCH_HEADERS = ["sec-purpose", "purpose", "x-purpose", "x-moz", "next-router-prefetch"];
const LINK_PREVIEWER =
  /bot\b|crawler|spider|preview|unfurl|externalhit|whatsapp|slack|teams|synapse|mattermost|rocket\.chat|zulip|iframely|embedly|kakaotalk-scrap|ms-office/i;

/** The link works once, so whatever only looks at it must leave it unused. */
export async function GET(request: Request, context: Context): Promise<Response> {
  // A browser throws a failed prefetch away, and asks again when the person really goes there.
  if (PREFETCH_HEADERS.some((name) => request.headers.has(name))) {
    return new Response(null, { status: 503, headers: PRIVATE });
  }
  if (isOpenedInBrowser(request.headers)) return redeem(request, context);
  // Over plain HTTP, except to loopback, a browser does not say that it navigates. Its user is one press from signing in.
  return ask(`<p>This link signs you in to Muster, once.</p><button ${BUTTON}>Sign in</button>`);
}

/** A preview may pose as any browser, but only a real tab says that it navigates. Some previews use one, by name. */
function isOpenedInBrowser(headers: Headers): boolean {
  const navigates = headers.get("sec-fetch-mode") === "navigate" && headers.get("sec-fetch-dest") === "document";
  return navigates && !LINK_PREVIEWER.test(headers.get("user-agent") ?? "");
}

export function HEAD(): Response {
  return new Response(null, { headers: PRIVATE });
}

export async function POST(request: Request, context: Context): Promise<Response> {
  try {
    requireSameOrigin(currentApp().home, request.headers);
  } catch {
    // Another site's POST comes without the session's cookie, which the GET that follows has.
    return seeOther(new URL(request.url).pathname);
  }
  return redeem(request, context, new URL(request.url).searchParams.get("leave"));
}

/** `leaving` is the person whom the visitor has agreed to sign out. */
async function redeem({ headers }: Request, { params }: Context, leaving: string | null = null): Promise<Response> {
  const app = currentApp();
  let present: Actor | null = null;
  try {
    requireKnownHost(app.home, headers);
    present = await findCaller();
    const signed_in_as = present && present.name !== leaving ? present.name : undefined;
    const { session, has_password } = await invoke(app, STRANGER, "sessions.redeemLink", {
      ...(await params),
      signed_in_as,
    });
    if (present && can(present, "account")) await invoke(app, present, "sessions.signOut", {});
    return seeOther(has_password ? "/" : "/welcome", { "set-cookie": sessionCookie(app.home, headers, session) });
  } catch (error) {
    const { code, message } = toRefusal(app, error);
    if (code === "conflict" && present) return askToSwitch(message, present.name);
    return seeOther(`/sign-in?link=${code === "unauthenticated" || code === "invalid" ? "used" : "failed"}`);
  }
}

/** A name holds nothing that HTML would read as markup. */
function askToSwitch(message: string, name: string): Response {
  const action = `?leave=${encodeURIComponent(name)}`;
  return ask(`<p>${message}</p><button formaction="${action}" ${BUTTON}>Sign out, and use the link</button>
<p><a href="/">Stay signed in as ${name}</a>. The link then still works.</p>`);
}

function ask(question: string): Response {
  const page = `<!doctype html><html lang="en"><meta charset="utf-8">
<meta name="viewport" content="width=device-width"><meta name="color-scheme" content="light dark">
<title>Sign in to Muster</title>
<form method="post" style="font:16px system-ui;text-align:center;margin:30vh 1em 0">${question}</form></html>`;
  return new Response(page, { headers: { ...PRIVATE, "content-type": "text/html; charset=utf-8" } });
}

/** Relative, because behind a reverse proxy this server does not know the address that the browser used. */
function seeOther(location: string, headers: Record<string, string> = {}): Response {
  return new Response(null, { status: 303, headers: { ...PRIVATE, ...headers, location } });
}
