import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import { onTestFinished } from "vitest";

export type Reply = { text: string } | { tool: string; namespace?: string; input: object } | { status: number };
type Answer = Exclude<Reply, { status: number }>;
type ServerEvent = { type: string } & Record<string, unknown>;

export interface Seen {
  model: string;
  tools?: { name?: string; type?: string }[];
  [field: string]: unknown;
}

/** Anthropic Messages and OpenAI Responses on loopback. Each request that offers tools gets the next reply. */
export async function startEndpoint(replies: Reply[]): Promise<{ url: string; requests: Seen[] }> {
  const requests: Seen[] = [];
  const server = createServer(async (incoming, response) => {
    const api = /\/(messages|responses)(\?|$)/.exec(incoming.url ?? "")?.[1];
    if (!api) return void response.writeHead(404).end();
    const request: Seen = JSON.parse(await text(incoming));
    const number = request.tools?.length ? requests.push(request) : 0;
    const refusal = replies.find((reply) => "status" in reply);
    const reply = refusal ?? replies[number - 1] ?? { text: "Finished." };
    if ("status" in reply) {
      const type = reply.status === 429 ? "rate_limit_error" : "authentication_error";
      response.writeHead(reply.status, { "content-type": "application/json" });
      return void response.end(JSON.stringify({ type: "error", error: { type, message: "Scripted refusal" } }));
    }
    response.writeHead(200, { "content-type": "text/event-stream" });
    for (const event of (api === "messages" ? messageEvents : responseEvents)(reply, number, request.model)) {
      response.write(`event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`);
    }
    response.end();
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`, requests };
}

function messageEvents(reply: Answer, number: number, model: string): ServerEvent[] {
  const usage = { input_tokens: 100, output_tokens: 0 };
  const [block, delta] =
    "tool" in reply
      ? [
          { type: "tool_use", id: `toolu_${number}`, name: reply.tool, input: {} },
          { type: "input_json_delta", partial_json: JSON.stringify(reply.input) },
        ]
      : [
          { type: "text", text: "" },
          { type: "text_delta", text: reply.text },
        ];
  return [
    {
      type: "message_start",
      message: { id: `msg_${number}`, type: "message", role: "assistant", model, content: [], usage },
    },
    { type: "content_block_start", index: 0, content_block: block },
    { type: "content_block_delta", index: 0, delta },
    { type: "content_block_stop", index: 0 },
    {
      type: "message_delta",
      delta: { stop_reason: "tool" in reply ? "tool_use" : "end_turn" },
      usage: { output_tokens: 20 },
    },
    { type: "message_stop" },
  ];
}

function responseEvents(reply: Answer, number: number): ServerEvent[] {
  const id = `resp_${number}`;
  const item =
    "tool" in reply
      ? {
          type: "function_call",
          call_id: `call_${number}`,
          name: reply.tool,
          namespace: reply.namespace,
          arguments: JSON.stringify(reply.input),
        }
      : {
          type: "message",
          id: `msg_${number}`,
          role: "assistant",
          content: [{ type: "output_text", text: reply.text }],
        };
  return [
    { type: "response.created", response: { id } },
    { type: "response.output_item.done", item },
    {
      type: "response.completed",
      response: { id, usage: { input_tokens: 100, output_tokens: 20, total_tokens: 120 } },
    },
  ];
}
