import { serveMcpRequest } from "@/lib/api/mcp";
import { type App, clientFor, toRefusal } from "@/lib/api/operations";
import { admitAgent } from "./admit-agent";

export async function handleMcp(app: App, request: Request, url: URL): Promise<Response> {
  const { actor } = await admitAgent(app, request);
  return serveMcpRequest(request, {
    client: clientFor(app, actor),
    board: url.searchParams.get("board") ?? undefined,
    toRefusal: (error) => toRefusal(app, error),
  });
}
