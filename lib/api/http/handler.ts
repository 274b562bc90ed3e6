import {
  type App,
  authenticate,
  checkHealth,
  invoke,
  OPERATIONS,
  type Operation,
  toRefusal,
} from "@/lib/api/operations";
import { STRANGER } from "@/lib/model/access";
import { Refusal } from "@/lib/model/errors";
import { AGENT_CARD_PATH, handleA2a, handleAgentCard } from "./a2a";
import { readInput } from "./input";
import { handleJobHook } from "./job-hooks";
import { handleMcp } from "./mcp";
import { describeApi } from "./openapi";
import { fileResponse, jsonResponse, refusalResponse } from "./responses";
import { API_ROOT, matchRoute } from "./routes";
import { credentialOf, requireKnownHost, requireSameOrigin } from "./security";
import { limitSignIns } from "./sign-in-pace";
import { streamEvents } from "./stream";
import { limitRequests } from "./throttle";

const PUBLIC_PATHS = /^\/(sessions(\/link)?\/?|operations\/sessions\.(signIn|redeemLink))$/;

/** Serves everything under /api, and the agent card, for the web server and for the dispatcher's own listener alike. */
export async function handleRequest(app: App, request: Request): Promise<Response> {
  try {
    return await route(app, request);
  } catch (error) {
    return refusalResponse(toRefusal(app, error));
  }
}

async function route(app: App, request: Request): Promise<Response> {
  const url = new URL(request.url);
  const { method, headers } = request;
  requireKnownHost(app.home, headers);
  if (url.pathname === "/api/health") {
    const health = await checkHealth(app);
    const passes = url.searchParams.has("strict") ? health.status === "green" : health.ok;
    return jsonResponse(health, passes ? 200 : 503);
  }
  if (/^\/api\/mcp\/?$/.test(url.pathname)) return handleMcp(app, request, url);
  if (/^\/api\/a2a\/?$/.test(url.pathname)) return handleA2a(app, request, url);
  if (url.pathname === AGENT_CARD_PATH) return handleAgentCard(app, request, url);
  const hookedJob = /^\/api\/hooks\/jobs\/([^/]+)\/?$/.exec(url.pathname)?.[1];
  if (method === "POST" && hookedJob) return handleJobHook(app, request, hookedJob);
  const path = url.pathname.startsWith(`${API_ROOT}/`) ? url.pathname.slice(API_ROOT.length) : "/";
  if (method === "POST" && PUBLIC_PATHS.test(path)) return signIn(app, request, url, path);

  const credential = credentialOf(headers);
  if (!credential) throw new Refusal("unauthenticated", "Sign in, or send a bearer token.");
  if (credential.fromCookie && method !== "GET") requireSameOrigin(app.home, headers);
  const actor = await authenticate(app, credential.secret);
  await limitRequests(app, actor);
  if (method === "GET" && path === "/openapi.json") return jsonResponse(describeApi());
  if (method === "GET" && path === "/events/stream") return streamEvents(app, request, url, credential.secret);

  const match = matchRoute(method, path);
  const { input, upload } = await readInput(request, url, match);
  const idempotencyKey = headers.get("idempotency-key") ?? undefined;
  const result = await invoke(app, actor, match.name, input, { upload, idempotencyKey });
  const operation: Operation = OPERATIONS[match.name];
  return operation.download ? fileResponse(await operation.download(app, result)) : jsonResponse(result);
}

async function signIn(app: App, request: Request, url: URL, path: string): Promise<Response> {
  const match = matchRoute("POST", path);
  const { input } = await readInput(request, url, match);
  const attempt = (): Promise<unknown> => invoke(app, STRANGER, match.name, input);
  const byPassword = match.name === "sessions.signIn";
  const asker = { name: (input as { name?: unknown }).name, headers: request.headers };
  return jsonResponse(await (byPassword ? limitSignIns(app, asker, attempt) : attempt()));
}
