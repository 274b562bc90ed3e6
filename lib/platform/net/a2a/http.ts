import { type IncomingMessage, request as plainRequest } from "node:http";
import { request as secureRequest } from "node:https";
import { formatBytes } from "@/lib/model/format";
import { LIMITS } from "@/lib/model/limits";
import { PEER_TOKEN } from "@/lib/model/peers";
import { VERSION } from "@/lib/model/version";
import { withDeadline } from "@/lib/platform/system/deadline";
import type { Clock } from "../../system/clock";
import { causeOf, REDIRECTS } from "../../system/public-request";
import { PeerError } from "./errors";

export const ANSWER_SECONDS = 30;

export interface PeerAddress {
  url: URL;
  token: string | null;
}

interface Asking {
  method?: string;
  headers?: Record<string, string>;
  body?: string;
  signal?: AbortSignal;
}

/** The one place that sends the token. Node's fetch would give up on a peer that takes five minutes to answer. */
export function askPeer(
  peer: PeerAddress,
  url: URL,
  { method, headers, body, signal }: Asking,
): Promise<IncomingMessage> {
  if (url.origin !== peer.url.origin) throw new PeerError("incompatible", `${url.origin} is not the lane's origin`);
  const sent = {
    ...headers,
    "user-agent": `muster/${VERSION}`,
    "accept-encoding": "identity",
    ...(peer.token && { authorization: `Bearer ${peer.token}` }),
  };
  return new Promise((resolve, reject) => {
    const request = url.protocol === "https:" ? secureRequest : plainRequest;
    request(url, { method, headers: sent, signal, agent: false }, resolve)
      .on("error", (error) => reject(new PeerError("unreachable", `Could not reach ${url.host}: ${causeOf(error)}`)))
      .end(body);
  });
}

/** The SDK's way to the peer. It follows no redirect, and bounds each answer. */
export function peerFetch(peer: PeerAddress, maxBytes: number = LIMITS.attachmentBytes): typeof fetch {
  return async (input, init) => {
    const url = new URL(String(input));
    const answer = await askPeer(peer, url, {
      method: init?.method,
      headers: Object.fromEntries(new Headers(init?.headers)),
      body: typeof init?.body === "string" ? init.body : undefined,
      signal: init?.signal ?? undefined,
    });
    const trouble = troubleIn(answer, peer);
    if (trouble) {
      answer.destroy();
      throw trouble;
    }
    const chunks = bounded(answer, maxBytes, url);
    const body = new ReadableStream<Uint8Array>({
      async pull(controller) {
        const { done, value } = await chunks.next();
        if (done) controller.close();
        else controller.enqueue(value);
      },
      cancel: () => void answer.destroy(),
    });
    const headers = { "content-type": answer.headers["content-type"] ?? "" };
    return new Response(body, { status: answer.statusCode, headers });
  };
}

function troubleIn(
  { statusCode: status = 0, headers }: IncomingMessage,
  { url, token }: PeerAddress,
): PeerError | null {
  const answered = `${url.host} answered ${status}`;
  if (status === 401 || status === 403) {
    const advice = token
      ? `Check the lane's ${PEER_TOKEN}`
      : `Give the lane a bearer token, as its variable ${PEER_TOKEN}`;
    return new PeerError("unauthorized", `${answered}. ${advice}`);
  }
  if (status === 429) {
    const seconds = Number(headers["retry-after"]);
    return new PeerError("busy", answered, Number.isFinite(seconds) && seconds > 0 ? seconds : undefined);
  }
  if (status === 413) return new PeerError("incompatible", `${answered}: the card and its files are too large for it`);
  if (status >= 502 && status <= 504) return new PeerError("unreachable", answered);
  if (!REDIRECTS.includes(status)) return null;
  return new PeerError("incompatible", `${answered}, a redirect to ${headers.location}. Give the lane the final URL`);
}

export async function* bounded(answer: IncomingMessage, maxBytes: number, url: URL): AsyncGenerator<Buffer> {
  let size = 0;
  try {
    for await (const chunk of answer) {
      size += chunk.length;
      if (size > maxBytes) break;
      yield chunk;
    }
  } catch (error) {
    throw new PeerError("unreachable", `The answer from ${url.host} broke off: ${causeOf(error)}`);
  }
  if (size > maxBytes) {
    throw new PeerError("incompatible", `The answer from ${url.host} is over the limit of ${formatBytes(maxBytes)}`);
  }
}

/** The deadline of one call to a peer. A peer that misses it counts as unreachable. */
export function inTime<Value>(
  clock: Clock,
  call: (options: { signal: AbortSignal }) => Promise<Value>,
  { seconds = ANSWER_SECONDS, stop }: { seconds?: number; stop?: AbortSignal } = {},
): Promise<Value> {
  const late = (): Error => new PeerError("unreachable", `The peer gave no answer within ${seconds} s`);
  return withDeadline(clock, { seconds, signal: stop, late }, (signal) => call({ signal }));
}
