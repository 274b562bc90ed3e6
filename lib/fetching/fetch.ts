import { lookup } from "node:dns/promises";
import { type IncomingMessage, request as plainRequest } from "node:http";
import { request as secureRequest } from "node:https";
import type { LookupFunction } from "node:net";
import { isIP } from "node:net";
import { inReadTransaction, readSetting, type TaskContext } from "@/lib/core";
import { isRefusal, messageOf, Refusal } from "@/lib/model/errors";
import { VERSION } from "@/lib/model/version";
import { mayConnect, withoutBrackets } from "./addresses";

const MAX_REDIRECTS = 5;
const TIME_LIMIT_SECONDS = 120;
const REDIRECTS = [301, 302, 303, 307, 308];

export interface Fetched {
  /** Where the redirects ended. */
  url: URL;
  status: number;
  headers: IncomingMessage["headers"];
  body: AsyncIterable<Uint8Array>;
}

export interface FetchOptions {
  /** Hands `consume` an error's answer too. */
  anyStatus?: boolean;
  /** Throws to refuse a redirect, before anything is asked of its target. */
  beforeRedirect?(to: URL): void;
  seconds?: number;
  signal?: AbortSignal;
}

/** Fetches a URL that a user or an agent supplied. `consume` bounds the size, and shares the time limit. */
export async function fetchUntrusted<Value>(
  ctx: TaskContext,
  address: string,
  consume: (fetched: Fetched) => Promise<Value>,
  { anyStatus, beforeRedirect, seconds = TIME_LIMIT_SECONDS, signal }: FetchOptions = {},
): Promise<Value> {
  const allowed = await inReadTransaction(ctx, (reading) => readSetting(reading, "fetch_allow"));
  const stop = new AbortController();
  const cancelTimer = ctx.app.clock.after(seconds * 1000, () => stop.abort());
  const ended = signal ? AbortSignal.any([stop.signal, signal]) : stop.signal;
  const failure = (url: URL, error: unknown): Refusal => {
    if (isRefusal(error)) return error;
    const cause = stop.signal.aborted ? `it took over the limit of ${seconds} seconds` : causeOf(error);
    return new Refusal("unavailable", `Could not fetch from ${url.host}: ${cause}.`, { field: "url" });
  };
  async function* bodyOf(url: URL, response: IncomingMessage): AsyncGenerator<Uint8Array> {
    try {
      yield* response;
    } catch (error) {
      throw failure(url, error);
    }
  }

  try {
    let url = webUrl(address);
    for (let redirects = 0; redirects <= MAX_REDIRECTS; redirects++) {
      const response = await open(url, allowed, ended).catch((error) => Promise.reject(failure(url, error)));
      const { statusCode: status = 0, headers } = response;
      try {
        if ((status >= 200 && status < 300) || (anyStatus && status >= 400)) {
          return await consume({ url, status, headers, body: bodyOf(url, response) });
        }
        if (!REDIRECTS.includes(status) || !headers.location) {
          throw new Refusal(status >= 500 ? "unavailable" : "invalid", `${url.host} answered ${status}.`);
        }
        url = webUrl(headers.location, url);
        beforeRedirect?.(url);
      } finally {
        response.destroy();
      }
    }
    throw new Refusal("invalid", `The URL redirects more than the limit of ${MAX_REDIRECTS} times.`, { field: "url" });
  } finally {
    cancelTimer();
  }
}

export function webUrl(text: string, base?: URL): URL {
  const url = URL.canParse(text, base?.href) ? new URL(text, base) : null;
  if (url?.protocol === "http:" || url?.protocol === "https:") return url;
  const subject = base ? `${base.host} redirected to something that` : "url";
  throw new Refusal("invalid", `${subject} is not an http or https URL.`, { field: "url" });
}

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
