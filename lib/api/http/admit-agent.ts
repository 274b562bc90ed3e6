import { type App, authenticate } from "@/lib/api/operations";
import type { Actor } from "@/lib/model/access";
import { Refusal } from "@/lib/model/errors";
import { credentialOf, requireSameOrigin } from "./security";
import { limitRequests } from "./throttle";

/** The SDKs of MCP and A2A check no token and no origin, so both are settled before they see a request. */
export async function admitAgent(app: App, { headers }: Request): Promise<{ actor: Actor; token: string }> {
  requireSameOrigin(app.home, headers);
  const credential = credentialOf(headers);
  if (!credential || credential.fromCookie) throw new Refusal("unauthenticated", "Send a bearer token.");
  const actor = await authenticate(app, credential.secret);
  await limitRequests(app, actor);
  return { actor, token: credential.secret };
}
