import { once } from "node:events";
import { createServer, type IncomingHttpHeaders } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";

export interface ModelRequest {
  path: string;
  headers: IncomingHttpHeaders;
  body: { model: string; system?: unknown; messages: unknown[]; response_format?: unknown; max_tokens?: number };
}

export type ModelReply =
  // `fields` replace those of the answer's body, such as its usage.
  | { text: string; cutOff?: boolean; fields?: object }
  | { json: unknown; fields?: object }
  | { status: number; message?: string; headers?: Record<string, string> };

/** A function is called when the request arrives, and may keep it waiting. */
type Step = ModelReply | ((request: ModelRequest) => ModelReply | Promise<ModelReply>);

/** What every answer claims to have used. */
export const TOKENS = { input: 1000, output: 200 };

/** A stand-in, on loopback, for OpenAI's chat completions and Anthropic's messages. The caller closes it. */
export async function startModelServer() {
  const requests: ModelRequest[] = [];
  const script: Step[] = [];
  const server = createServer(async (incoming, response) => {
    const request = { path: incoming.url ?? "", headers: incoming.headers, body: await json(incoming) } as ModelRequest;
    requests.push(request);
    const step = script.shift() ?? { status: 500, message: "No reply is scripted" };
    const reply = typeof step === "function" ? await step(request) : step;
    const { status = 200, headers = {} } = "status" in reply ? reply : {};
    response.writeHead(status, { "content-type": "application/json", ...headers });
    response.end(JSON.stringify({ ...bodyOf(reply, request), ...("fields" in reply && reply.fields) }));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`,
    requests,
    /** Queues replies, one for each request to come. */
    reply: (...steps: Step[]) => void script.push(...steps),
    async close() {
      server.closeAllConnections();
      await new Promise((resolve) => server.close(resolve));
    },
  };
}

function bodyOf(reply: ModelReply, { path, body: { model } }: ModelRequest) {
  if ("status" in reply) return { type: "error", error: { type: "error", message: reply.message ?? "Refused" } };
  const { text, cutOff = false } = "json" in reply ? { text: JSON.stringify(reply.json) } : reply;
  if (path.endsWith("/messages")) {
    return {
      type: "message",
      id: "reply",
      model,
      content: [{ type: "text", text }],
      stop_reason: cutOff ? "max_tokens" : "end_turn",
      usage: { input_tokens: TOKENS.input, output_tokens: TOKENS.output },
    };
  }
  return {
    id: "reply",
    model,
    choices: [{ index: 0, message: { role: "assistant", content: text }, finish_reason: cutOff ? "length" : "stop" }],
    usage: { prompt_tokens: TOKENS.input, completion_tokens: TOKENS.output },
  };
}
