import { serveMcpRequest } from "@/lib/api/mcp";
import { type Client, type Input, OPERATIONS, type Operation, type OperationName } from "@/lib/api/operations";
import { isRefusal, messageOf, Refusal } from "@/lib/model/errors";
import { readInput } from "./input";
import { fileResponse, jsonResponse, refusalResponse } from "./responses";
import { API_ROOT, matchRoute } from "./routes";
import { credentialOf } from "./security";

export interface Relayed {
  clientFor(token: string): Client;
  /** For what is no operation. The path is under /api/v1. */
  get(token: string, path: string, query: object): Promise<Response>;
}

/** Serves REST and MCP on a host that has no database, by calling the server. It is the server that checks a token. */
export async function relayRequest(request: Request, relayed: Relayed): Promise<Response> {
  try {
    return await route(request, relayed);
  } catch (error) {
    return refusalResponse(toRefusal(error));
  }
}

async function route(request: Request, { clientFor, get }: Relayed): Promise<Response> {
  const url = new URL(request.url);
  const { method, headers } = request;
  const credential = credentialOf(headers);
  if (!credential || credential.fromCookie) throw new Refusal("unauthenticated", "Send a bearer token.");
  const client = clientFor(credential.secret);
  if (/^\/api\/mcp\/?$/.test(url.pathname)) {
    // Asked here, so that a bad token is refused as the server refuses it, and not as a failed handshake.
    await client.call("me.show", {});
    return serveMcpRequest(request, { client, board: url.searchParams.get("board") ?? undefined, toRefusal });
  }
  const path = url.pathname.startsWith(`${API_ROOT}/`) ? url.pathname.slice(API_ROOT.length) : "/";
  if (method === "GET" && (path === "/openapi.json" || path === "/events/stream")) {
    return get(credential.secret, path, Object.fromEntries(url.searchParams));
  }

  const match = matchRoute(method, path);
  const { input, upload } = await readInput(request, url, match);
  const given = input as Input<OperationName>;
  const operation: Operation = OPERATIONS[match.name];
  if (operation.download) return fileResponse(await client.download(match.name, given));
  const idempotencyKey = headers.get("idempotency-key") ?? undefined;
  return jsonResponse(await client.call(match.name, given, { upload, idempotencyKey }));
}

function toRefusal(error: unknown): Refusal {
  return isRefusal(error) ? error : new Refusal("internal", `The runner failed: ${messageOf(error)}`);
}
