import { type NextRequest, NextResponse } from "next/server";
import { PATH_HEADER } from "@/app/_server/destination";
import { requireKnownHost } from "@/lib/api/http/security";
import { messageOf } from "@/lib/model/errors";
import { homeFrom, processEnvironment } from "@/lib/platform/system/environment";

// Next buffers the body of every request that passes through here, so /api, which streams uploads, must not.
export const config = { matcher: ["/((?!api/|_next/static/).*)"] };

export function proxy(request: NextRequest): Response {
  const env = processEnvironment();
  try {
    requireKnownHost(homeFrom(env), request.headers);
  } catch (error) {
    return new Response(messageOf(error), { status: 403 });
  }
  const policy = contentPolicy(crypto.randomUUID(), env.NODE_ENV === "development");
  const headers = new Headers(request.headers);
  // Next reads the nonce from the request, and puts it on its own scripts.
  headers.set("content-security-policy", policy);
  headers.set(PATH_HEADER, request.nextUrl.pathname + request.nextUrl.search);
  const response = NextResponse.next({ request: { headers } });
  response.headers.set("content-security-policy", policy);
  response.headers.set("referrer-policy", "same-origin");
  response.headers.set("x-content-type-options", "nosniff");
  return response;
}

function contentPolicy(nonce: string, development: boolean): string {
  return [
    "default-src 'self'",
    `script-src 'nonce-${nonce}' 'strict-dynamic'${development ? " 'unsafe-eval'" : ""}`,
    "style-src 'self' 'unsafe-inline'",
    "object-src 'none'",
    "base-uri 'none'",
    "form-action 'self'",
    "frame-ancestors 'none'",
  ].join("; ");
}
