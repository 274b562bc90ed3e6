import { serveMcpRequest } from "@/lib/mcp";
import { Refusal } from "@/lib/model/errors";
import { type App, authenticate, clientFor, toRefusal } from "@/lib/operations";
import { credentialOf, requireSameOrigin } from "./security";
import { limitRequests } from "./throttle";

/** The SDK checks no token and no origin, so both are settled before it sees the request. */
export async function handleMcp(app: App, request: Request, url: URL): Promise<Response> {
  requireSameOrigin(app.home, request.headers);
  const credential = credentialOf(request.headers);
  if (!credential || credential.fromCookie) throw new Refusal("unauthenticated", "Send a bearer token.");
  const actor = await authenticate(app, credential.secret);
  await limitRequests(app, actor);
  return serveMcpRequest(request, {
    client: clientFor(app, actor),
    board: url.searchParams.get("board") ?? undefined,
    toRefusal: (error) => toRefusal(app, error),
  });
}
