import { lookup } from "node:dns/promises";
import { type IncomingMessage, request as plainRequest } from "node:http";
import { request as secureRequest } from "node:https";
import { isIP, type LookupFunction } from "node:net";
import { messageOf, Refusal } from "@/lib/model/errors";
import { VERSION } from "@/lib/model/version";
import { mayConnect, withoutBrackets } from "./addresses";

export const MAX_REDIRECTS = 5;
export const REDIRECTS = [301, 302, 303, 307, 308];

export function webUrl(text: string, base?: URL): URL {
  const url = URL.canParse(text, base?.href) ? new URL(text, base) : null;
  if (url?.protocol === "http:" || url?.protocol === "https:") return url;
  const subject = base ? `${base.host} redirected to something that` : "url";
  throw new Refusal("invalid", `${subject} is not an http or https URL.`, { field: "url" });
}

/** Connects only to a public address, or to one that `allowed` covers. */
export async function open(
  url: URL,
  allowed: readonly string[],
  signal: AbortSignal,
  post?: { headers: Record<string, string>; body: string },
): Promise<IncomingMessage> {
  const secure = url.protocol === "https:";
  const { hostname } = url;
  const port = Number(url.port || (secure ? 443 : 80));
  const permits = (address: string): boolean => mayConnect({ hostname, port, address }, allowed);
  const refusal = new Refusal(
    "forbidden",
    `${url.host} is not a public address. An admin can allow it with \`muster network allow ${url.host}\`.`,
    { field: "url" },
  );
  // Node connects to a literal address without looking it up.
  const literal = withoutBrackets(hostname);
  if (isIP(literal) && !permits(literal)) throw refusal;

  // The socket gets only addresses that were checked, so a name cannot resolve differently in between.
  const checkedLookup: LookupFunction = (name, { all }, done) => {
    lookup(name, { all: true }).then(
      (found) => {
        const usable = found.filter(({ address }) => permits(address));
        if (!usable[0]) done(refusal, []);
        else done(null, all ? usable : usable[0].address, usable[0].family);
      },
      (error) => done(error, []),
    );
  };
  const headers = { "user-agent": `muster/${VERSION}`, "accept-encoding": "identity", ...post?.headers };
  return new Promise((resolve, reject) => {
    const request = secure ? secureRequest : plainRequest;
    // No shared agent: a pooled socket, or a proxy from the environment, would go round the check.
    request(url, { method: post ? "POST" : "GET", agent: false, lookup: checkedLookup, headers, signal }, resolve)
      .on("error", reject)
      .on("close", () => reject(new Error("the connection closed without an answer")))
      .end(post?.body);
  });
}

/** A failure to reach each of several addresses comes with no message of its own. */
export function causeOf(error: unknown): string {
  return messageOf(error instanceof AggregateError ? error.errors[0] : error);
}
