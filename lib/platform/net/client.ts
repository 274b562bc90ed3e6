// Every request that Muster sends to another service goes through `send`. Calls to Muster itself use lib/api/client.
import { lookup } from "node:dns/promises";
import { type IncomingMessage, request as plainRequest } from "node:http";
import { request as secureRequest } from "node:https";
import { isIP, type LookupFunction } from "node:net";
import type { Readable } from "node:stream";
import { Refusal } from "@/lib/model/errors";
import { VERSION } from "@/lib/model/version";
import { mayConnect, withoutBrackets } from "./addresses";

const MAX_REDIRECTS = 5;
const WITHOUT_BODY = [204, 205, 304];
export const REDIRECTS = [301, 302, 303, 307, 308];

export interface Outgoing {
  method?: string;
  /** Their names are in lower case. */
  headers?: Record<string, string>;
  body?: string;
  /** The only time limit, so it comes from `withDeadline` unless the answer may take any time. */
  signal?: AbortSignal;
}

/** The private hosts that a request may reach besides public ones. "anywhere" is for an address that an admin set. */
export type Reach = readonly string[] | "anywhere";

export interface Incoming {
  url: URL;
  status: number;
  headers: Record<string, string>;
  /** As it was sent, never unpacked. Read it to its end or destroy it, which closes the connection. */
  body: Readable;
}

export function webUrl(text: string, base?: URL): URL {
  const url = URL.canParse(text, base?.href) ? new URL(text, base) : null;
  if (url?.protocol === "http:" || url?.protocol === "https:") return url;
  const subject = base ? `${base.host} redirected to something that` : "url";
  throw new Refusal("invalid", `${subject} is not an http or https URL.`, { field: "url" });
}

/** Sends one request, and follows no redirect. This is the one place that decides how a connection is made. */
export async function send(url: URL, reach: Reach, { method, body, signal, ...outgoing }: Outgoing): Promise<Incoming> {
  const request = url.protocol === "https:" ? secureRequest : plainRequest;
  const headers = { "user-agent": `muster/${VERSION}`, "accept-encoding": "identity", ...outgoing.headers };
  const check = reach === "anywhere" ? {} : { lookup: checkedLookup(url, reach) };
  const answer = await new Promise<IncomingMessage>((resolve, reject) => {
    // No connection is shared, since a pooled one would skip the check of its address.
    request(url, { method, headers, signal, agent: false, ...check }, resolve)
      // A failure to reach each of several addresses has no message of its own.
      .on("error", (error) => reject(error instanceof AggregateError ? error.errors[0] : error))
      .on("close", () => reject(new Error("the connection closed without an answer")))
      .end(body);
  });
  const received = Object.entries(answer.headers).map(([name, value]) => [name, String(value)]);
  return { url, status: answer.statusCode ?? 0, headers: Object.fromEntries(received), body: answer };
}

/** Asks again at each redirect, so that `ask` decides anew what may be reached, and which credentials go there. */
export async function followRedirects(
  address: string,
  ask: (url: URL, redirected: boolean) => Promise<Incoming>,
): Promise<Incoming> {
  let url = webUrl(address);
  for (let redirects = 0; redirects <= MAX_REDIRECTS; redirects++) {
    const answer = await ask(url, redirects > 0);
    if (!REDIRECTS.includes(answer.status) || !answer.headers.location) return answer;
    answer.body.destroy();
    url = webUrl(answer.headers.location, url);
  }
  throw new Refusal("invalid", `The URL redirects more than the limit of ${MAX_REDIRECTS} times.`, { field: "url" });
}

/** Gives an SDK a `fetch` that sends with `ask`. It follows no redirect, which could carry a key to another origin. */
export function asFetch(
  ask: (url: URL, outgoing: Outgoing) => Promise<Incoming>,
  read = ({ body }: Incoming): AsyncIterable<Uint8Array> => body,
): typeof fetch {
  return async (input, init) => {
    const answer = await ask(new URL(String(input)), {
      method: init?.method,
      headers: Object.fromEntries(new Headers(init?.headers)),
      body: typeof init?.body === "string" ? init.body : undefined,
      signal: init?.signal ?? undefined,
    });
    const { status, headers, body } = answer;
    const chunks = read(answer)[Symbol.asyncIterator]();
    const stream = new ReadableStream<Uint8Array>({
      async pull(controller) {
        const { done, value } = await chunks.next();
        if (done) controller.close();
        else controller.enqueue(value);
      },
      cancel: () => void body.destroy(),
    });
    return new Response(WITHOUT_BODY.includes(status) ? null : stream, { status, headers });
  };
}

/** For an address that an admin set, such as a model's. */
export const fetchTrusted = asFetch((url, outgoing) => send(url, "anywhere", outgoing));

/** The socket gets only addresses that were checked, so a name cannot resolve differently in between. */
function checkedLookup(url: URL, allowed: readonly string[]): LookupFunction {
  const { hostname } = url;
  const port = Number(url.port || (url.protocol === "https:" ? 443 : 80));
  const permits = (address: string): boolean => mayConnect({ hostname, port, address }, allowed);
  const refusal = new Refusal(
    "forbidden",
    `${url.host} is not a public address. An admin can allow it with \`muster network allow ${url.host}\`.`,
    { field: "url" },
  );
  // Node connects to a literal address without looking it up.
  const literal = withoutBrackets(hostname);
  if (isIP(literal) && !permits(literal)) throw refusal;

  return (name, { all }, done) => {
    lookup(name, { all: true }).then(
      (found) => {
        const usable = found.filter(({ address }) => permits(address));
        if (!usable[0]) done(refusal, []);
        else done(null, all ? usable : usable[0].address, usable[0].family);
      },
      (error) => done(error, []),
    );
  };
}
