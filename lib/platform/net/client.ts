// Every request that Muster sends to another service goes through `send`. Calls to Muster itself use lib/api/client.
import { lookup } from "node:dns/promises";
import { isIP, type LookupFunction } from "node:net";
import { unescape as decodePercents } from "node:querystring";
import type { Readable } from "node:stream";
import type { Dispatcher } from "undici";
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

/** Sends one request, and follows no redirect. */
export async function send(url: URL, reach: Reach, { method = "GET", ...outgoing }: Outgoing): Promise<Incoming> {
  const { signal } = outgoing;
  // undici heeds the signal only once it is connected, and a socket never takes its listener off the signal it is given.
  const connecting = new AbortController();
  const giveUp = (): void => connecting.abort();
  const dispatcher = await dispatcherFor(url, reach, connecting.signal);
  signal?.throwIfAborted();
  signal?.addEventListener("abort", giveUp);
  try {
    const { statusCode, headers, body } = await dispatcher.request({
      origin: url.origin,
      path: url.pathname + url.search,
      method,
      headers: { "user-agent": `muster/${VERSION}`, "accept-encoding": "identity", ...login(url), ...outgoing.headers },
      body: outgoing.body,
      signal,
      reset: true,
    });
    // Destroying a body that was not read emits an error, which would otherwise end the process.
    body.on("error", () => {});
    return { url, status: statusCode, headers: singleValues(headers), body };
  } catch (error) {
    // A failure to reach each of several addresses has no message of its own.
    throw error instanceof AggregateError ? error.errors[0] : error;
  } finally {
    signal?.removeEventListener("abort", giveUp);
    dispatcher.close().catch(() => {});
  }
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

/** The one place that decides how a connection is made. None is shared, since a pooled one would skip the check. */
async function dispatcherFor(url: URL, reach: Reach, signal: AbortSignal): Promise<Dispatcher> {
  const check = reach === "anywhere" ? {} : { lookup: checkedLookup(url, reach) };
  // Loaded here, so that a process which sends nothing never pays for it. A bundle gives it no named exports.
  const { Agent } = (await import("undici")).default;
  // Its own time limits are off, since they ignore the injected clock, and a peer may work for long before it answers.
  const agent = new Agent({ connect: { ...check, signal, timeout: 0 }, headersTimeout: 0, bodyTimeout: 0 });
  return agent.compose((dispatch) => (options, handler) => dispatch(options, unpausedAtLastByte(handler)));
}

/**
 * A slow reader pauses undici's parser. If that happens at the body's last byte, and the server then closes without
 * having sent `Connection: close`, undici throws the whole body away as broken off.
 */
function unpausedAtLastByte(handler: Dispatcher.DispatchHandler): Dispatcher.DispatchHandler {
  let bytesLeft = Number.NaN;
  return {
    onRequestStart: (...args) => handler.onRequestStart?.(...args),
    onResponseStart(controller, status, headers, statusMessage) {
      bytesLeft = Number(headers["content-length"]);
      handler.onResponseStart?.(controller, status, headers, statusMessage);
    },
    onResponseData(controller, chunk) {
      handler.onResponseData?.(controller, chunk);
      bytesLeft -= chunk.length;
      if (bytesLeft === 0) controller.resume();
    },
    onResponseEnd: (...args) => handler.onResponseEnd?.(...args),
    onResponseError: (...args) => handler.onResponseError?.(...args),
  };
}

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

/** A URL may hold a user name and a password. */
function login({ username, password }: URL): Record<string, string> {
  if (!username && !password) return {};
  return { authorization: `Basic ${Buffer.from(decodePercents(`${username}:${password}`)).toString("base64")}` };
}

/** Of a header that came twice the first counts, except that links add up. */
function singleValues(headers: Dispatcher.ResponseData["headers"]): Record<string, string> {
  const single = ([name, value = ""]: [string, string | string[] | undefined]): [string, string] => {
    const values = [value].flat();
    return [name, name === "link" ? values.join(", ") : (values[0] ?? "")];
  };
  return Object.fromEntries(Object.entries(headers).map(single));
}
