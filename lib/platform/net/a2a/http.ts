import { messageOf } from "@/lib/model/errors";
import { formatBytes } from "@/lib/model/format";
import { LIMITS } from "@/lib/model/limits";
import { PEER_TOKEN } from "@/lib/model/peers";
import { withDeadline } from "@/lib/platform/system/deadline";
import type { Clock } from "../../system/clock";
import { asFetch, type Incoming, type Outgoing, REDIRECTS, send } from "../client";
import { PeerError } from "./errors";

const ANSWER_SECONDS = 30;

export interface PeerAddress {
  url: URL;
  token: string | null;
}

/** The one place that sends the token. */
export async function askPeer(peer: PeerAddress, url: URL, outgoing: Outgoing): Promise<Incoming> {
  if (url.origin !== peer.url.origin) throw new PeerError("incompatible", `${url.origin} is not the lane's origin`);
  const headers = { ...outgoing.headers, ...(peer.token && { authorization: `Bearer ${peer.token}` }) };
  return send(url, "anywhere", { ...outgoing, headers }).catch((error: unknown) => {
    throw new PeerError("unreachable", `Could not reach ${url.host}: ${messageOf(error)}`);
  });
}

/** The SDK's way to the peer. It follows no redirect, and bounds each answer. */
export function peerFetch(peer: PeerAddress, maxBytes: number = LIMITS.attachmentBytes): typeof fetch {
  const ask = async (url: URL, outgoing: Outgoing): Promise<Incoming> => {
    const answer = await askPeer(peer, url, outgoing);
    const trouble = troubleIn(answer, peer);
    if (!trouble) return answer;
    answer.body.destroy();
    throw trouble;
  };
  return asFetch(ask, (answer) => bounded(answer, maxBytes));
}

function troubleIn({ status, headers }: Incoming, { url, token }: PeerAddress): PeerError | null {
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

export async function* bounded({ url, body }: Incoming, maxBytes: number): AsyncGenerator<Buffer> {
  let size = 0;
  try {
    for await (const chunk of body) {
      size += chunk.length;
      if (size > maxBytes) break;
      yield chunk;
    }
  } catch (error) {
    throw new PeerError("unreachable", `The answer from ${url.host} broke off: ${messageOf(error)}`);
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
