import { AGENT_CARD_PATH, AgentCard, type AgentInterface } from "@a2a-js/sdk";
import {
  type Client,
  ClientFactory,
  DefaultAgentCardResolver,
  JsonRpcTransportFactory,
  RestTransportFactory,
} from "@a2a-js/sdk/client";
import { A2A_ERROR_CODE, isJsonRpcError, VersionNotSupportedError } from "@a2a-js/sdk/errors";
import { messageOf } from "@/lib/model/errors";
import { clip } from "@/lib/model/format";
import type { LaneConfig } from "@/lib/model/lanes";
import { LIMITS } from "@/lib/model/limits";
import { tokenVariable } from "@/lib/model/peers";
import type { Environment } from "../../system/environment";
import { sha256 } from "../../system/random";
import { PeerError } from "./errors";
import { type PeerAddress, peerFetch } from "./http";

const BINDINGS = ["JSONRPC", "HTTP+JSON"];
const legacyCompat = { enabled: true };

export interface Peer extends PeerAddress {
  client: Client;
  card: AgentCard;
  dialect: "1.0" | "0.3";
  /** The origin that its agent card names, if that is not the lane's. */
  elsewhere: string | null;
}

/** Identifies a peer. The digest is stored with a task's id, since that id means nothing to another peer. */
export function peerDigest({ url }: PeerAddress): string {
  return sha256(url.href).slice(0, 16);
}

export function addressOf({ url, env, pass_env }: LaneConfig, hostEnv: Environment): PeerAddress {
  if (url === null) throw new PeerError("incompatible", "The lane has no url");
  const name = tokenVariable({ env, pass_env });
  if (name === undefined) return { url: new URL(url), token: null };
  const token = (env[name] ?? hostEnv[name])?.trim();
  if (!token) throw new PeerError("unauthorized", `The lane's variable ${name} is not set`);
  if (/[^!-~]/.test(token)) throw new PeerError("unauthorized", `${name} must be the token alone, with no spaces`);
  return { url: new URL(url), token };
}

/** Reads the peer's agent card, and picks v1.0 if it is offered. */
export async function connect(address: PeerAddress, signal: AbortSignal): Promise<Peer> {
  const card = await readCard(address, signal);
  const usable = card.supportedInterfaces.filter(
    ({ protocolBinding, url }) =>
      BINDINGS.includes(protocolBinding.toUpperCase()) && URL.canParse(url, address.url.href),
  );
  for (const dialect of ["1.0", "0.3"] as const) {
    const offered = usable.filter(({ protocolVersion: version }) => `${version}.`.startsWith(`${dialect}.`));
    const chosen = offered.find(({ url }) => new URL(url, address.url).origin === address.url.origin) ?? offered[0];
    if (!chosen) continue;
    const options = { fetchImpl: peerFetch(address), legacyCompat };
    const factory = new ClientFactory({
      transports: [new JsonRpcTransportFactory(options), new RestTransportFactory(options)],
    });
    const only = { ...chosen, url: onOrigin(chosen, address.url), protocolVersion: dialect };
    const client = await factory.createFromAgentCard({
      ...card,
      skills: [],
      securitySchemes: {},
      supportedInterfaces: [only],
    });
    const { origin } = new URL(chosen.url, address.url);
    return { ...address, client, card, dialect, elsewhere: origin === address.url.origin ? null : origin };
  }
  const offers = card.supportedInterfaces
    .map((one) => `v${one.protocolVersion} over ${one.protocolBinding}`)
    .join(", ");
  throw neither(address, `its agent card offers ${clip(offers, 200) || "no interface"}`);
}

/** An agent card often names its server's address behind a proxy, and is not trusted to send work to another origin. */
function onOrigin({ url }: AgentInterface, lane: URL): string {
  const { pathname, search } = new URL(url, lane);
  return `${lane.origin}${pathname}${search}`;
}

async function readCard(address: PeerAddress, signal: AbortSignal): Promise<AgentCard> {
  const { origin, pathname, search, href } = address.url;
  const places = pathname.endsWith(".json")
    ? [href]
    : [...new Set([pathname.replace(/\/+$/, ""), ""])].map((path) => `${origin}${path}/${AGENT_CARD_PATH}${search}`);
  let problem = "";
  for (const place of places) {
    const answer = await peerFetch(address, LIMITS.bodyBytes)(place, { headers: { "A2A-Version": "1.0" }, signal });
    const text = await answer.text();
    try {
      if (!answer.ok) throw new Error(`it answered ${answer.status}`);
      return AgentCard.fromJSON(new DefaultAgentCardResolver({ legacyCompat }).normalizeAgentCard(JSON.parse(text)));
    } catch (error) {
      problem = `there is no agent card at ${place} (${error instanceof SyntaxError ? "it is not JSON" : messageOf(error)})`;
    }
  }
  throw neither(address, problem);
}

/** Names the error of a peer that does not know the methods of the dialect that it offered. */
export function dialectError({ url, dialect }: Peer, error: unknown): PeerError | null {
  const isUnknown = isJsonRpcError(error) && error.envelopeCode === A2A_ERROR_CODE.METHOD_NOT_FOUND;
  if (!isUnknown && !(error instanceof VersionNotSupportedError)) return null;
  const claim = `the A2A v${dialect} that its agent card offers`;
  return new PeerError("incompatible", `${url.host} does not speak ${claim}: ${messageOf(error)}`);
}

function neither({ url }: PeerAddress, why: string): PeerError {
  return new PeerError("incompatible", `${url.host} speaks neither A2A v1.0 nor v0.3: ${why}`);
}
