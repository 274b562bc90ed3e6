import { once } from "node:events";
import { createServer, type IncomingHttpHeaders, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { text as readText } from "node:stream/consumers";

export interface ChatMessage {
  role: string;
  /** Text parts are joined. */
  content: string;
  tool_calls?: { id: string; function: { name: string; arguments: string } }[];
}

export interface ModelRequest {
  model: string;
  messages: ChatMessage[];
  /** The names of the tools on offer. Agents also make requests with none, to name a session. */
  tools: string[];
  headers: IncomingHttpHeaders;
  body: Record<string, unknown>;
}

export type ModelReply =
  | { text: string }
  | { tool: string; input: Record<string, unknown> }
  | { status: number; error: string; headers?: Record<string, string> };

export type Script = (request: ModelRequest) => ModelReply | Promise<ModelReply>;

export interface ScriptedModel {
  /** The base URL, ending in /v1. */
  url: string;
  requests: ModelRequest[];
  close(): Promise<void>;
}

/** What every answer claims to have used. */
export const USAGE = { prompt_tokens: 100, completion_tokens: 20, total_tokens: 120 };

/** An OpenAI Chat Completions server on loopback, whose answers are a function of the request. */
export async function startScriptedModel(script: Script): Promise<ScriptedModel> {
  const requests: ModelRequest[] = [];
  const server = createServer(async (incoming, response) => {
    if (incoming.method !== "POST" || !incoming.url?.endsWith("/chat/completions")) {
      return refuse(response, 404, "Only chat completions are served.");
    }
    try {
      const request = parse(await readText(incoming), incoming.headers);
      const number = requests.push(request);
      const reply = await script(request);
      if ("status" in reply) refuse(response, reply.status, reply.error, reply.headers);
      else answer(response, request, reply, number);
    } catch (error) {
      // Agents retry a 500 for minutes, but give up on a 400.
      refuse(response, 400, `The script failed: ${error}`);
    }
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`,
    requests,
    close: () => new Promise((resolve) => server.close(() => resolve()).closeAllConnections()),
  };
}

interface WireRequest extends Record<string, unknown> {
  model: string;
  messages: (Omit<ChatMessage, "content"> & { content?: string | { text?: string }[] | null })[];
  tools?: { function: { name: string } }[];
}

function parse(json: string, headers: IncomingHttpHeaders): ModelRequest {
  const body: WireRequest = JSON.parse(json);
  const messages = body.messages.map(({ content, ...rest }) => ({
    ...rest,
    content: Array.isArray(content) ? content.map((part) => part.text ?? "").join("\n") : (content ?? ""),
  }));
  return { model: body.model, messages, tools: (body.tools ?? []).map((tool) => tool.function.name), headers, body };
}

function answer(
  response: ServerResponse,
  { model, body }: ModelRequest,
  reply: Exclude<ModelReply, { status: number }>,
  number: number,
): void {
  const call = "tool" in reply && { name: reply.tool, arguments: JSON.stringify(reply.input) };
  const message = {
    role: "assistant",
    content: "text" in reply ? reply.text : null,
    ...(call && { tool_calls: [{ index: 0, id: `call_${number}`, type: "function", function: call }] }),
  };
  const finish_reason = call ? "tool_calls" : "stop";
  const head = { id: `chatcmpl-${number}`, created: 0, model };
  if (!body.stream) {
    const choices = [{ index: 0, message, finish_reason }];
    response.writeHead(200, { "content-type": "application/json" });
    response.end(JSON.stringify({ ...head, object: "chat.completion", choices, usage: USAGE }));
    return;
  }
  response.writeHead(200, { "content-type": "text/event-stream" });
  for (const chunk of [
    { choices: [{ index: 0, delta: message, finish_reason: null }] },
    { choices: [{ index: 0, delta: {}, finish_reason }] },
    { choices: [], usage: USAGE },
  ]) {
    response.write(`data: ${JSON.stringify({ ...head, object: "chat.completion.chunk", ...chunk })}\n\n`);
  }
  response.end("data: [DONE]\n\n");
}

function refuse(response: ServerResponse, status: number, message: string, headers?: Record<string, string>): void {
  response.writeHead(status, { "content-type": "application/json", ...headers });
  response.end(JSON.stringify({ error: { message } }));
}
