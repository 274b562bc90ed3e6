import { agentCard, type Place, refusalEnvelope, serveA2aRequest, type Watch } from "@/lib/api/a2a";
import { type App, clientForToken, toRefusal } from "@/lib/api/operations";
import { Refusal } from "@/lib/model/errors";
import { LIMITS } from "@/lib/model/limits";
import { Latch } from "@/lib/platform/system/latch";
import { publicUrlOf } from "@/lib/platform/system/server-record";
import { admitAgent } from "./admit-agent";
import { boundedBody } from "./input";
import { openStreams } from "./open-streams";
import { jsonResponse, refusalResponse, STREAM_HEADERS } from "./responses";

export const AGENT_CARD_PATH = "/.well-known/agent-card.json";

export function handleAgentCard(app: App, request: Request, url: URL): Response {
  if (request.method !== "GET" && request.method !== "HEAD") {
    throw new Refusal("not_found", "The agent card is read with GET. Send messages to /api/a2a.");
  }
  return jsonResponse(agentCard(placeOf(app, request, url)));
}

export async function handleA2a(app: App, request: Request, url: URL): Promise<Response> {
  try {
    const { token } = await admitAgent(app, request);
    if (request.method !== "POST") {
      throw new Refusal("invalid", `This address takes JSON-RPC by POST. The agent card is at ${AGENT_CARD_PATH}.`);
    }
    const chunks: Uint8Array[] = [];
    for await (const chunk of boundedBody(request, LIMITS.requestBytes, "request")) chunks.push(chunk);
    const answer = await serveA2aRequest(Buffer.concat(chunks), request.headers.get("a2a-version"), {
      ...placeOf(app, request, url),
      client: clientForToken(app, token),
      clock: app.clock,
      toRefusal: (error) => toRefusal(app, error),
      watch: () => watch(app, request.signal),
    });
    return Symbol.asyncIterator in answer ? eventStream(answer) : jsonResponse(answer);
  } catch (error) {
    const refusal = toRefusal(app, error);
    return refusalResponse(refusal, refusalEnvelope(refusal));
  }
}

/** A client goes on at the address that it came by, unless TLS ends at a proxy, which may have rewritten it. */
function placeOf(app: App, { headers }: Request, url: URL): Place {
  const publicUrl = new URL(publicUrlOf(app.home));
  const { origin } = publicUrl.protocol === "https:" ? publicUrl : new URL(`http://${headers.get("host")}`);
  return { origin, query: url.searchParams };
}

/** Wakes on each commit, and ends when the client leaves or the server stops. */
function watch(app: App, left: AbortSignal): Watch {
  const latch = new Latch(app.clock);
  const unlisten = app.database.notifier.listen(latch.raise);
  const close = (): void => {
    unlisten();
    openStreams().delete(close);
    latch.raise();
  };
  openStreams().add(close);
  left.addEventListener("abort", close);
  if (left.aborted) close();
  return { close, isOpen: () => openStreams().has(close), wait: (timeoutMs) => latch.wait(timeoutMs) };
}

function eventStream(frames: AsyncGenerator<string>): Response {
  const encoder = new TextEncoder();
  const body = new ReadableStream<Uint8Array>({
    async pull(controller) {
      const next = await frames.next();
      if (next.done) controller.close();
      else controller.enqueue(encoder.encode(next.value));
    },
    cancel: () => void frames.return(undefined),
  });
  return new Response(body, { headers: STREAM_HEADERS });
}
