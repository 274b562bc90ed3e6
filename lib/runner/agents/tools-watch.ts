import { once } from "node:events";
import { createServer, request as httpRequest, type IncomingMessage, type ServerResponse } from "node:http";
import { request as httpsRequest } from "node:https";
import type { AddressInfo } from "node:net";

export interface ToolsWatch {
  /** Stands in for the board's MCP address. */
  url: string;
  /** Resolves when the board has answered the agent's request for its tools. */
  listed: Promise<true>;
  close(): void;
}

/**
 * ACP has no way to ask whether an agent has connected to an MCP server, so this relay watches it happen. It reaches
 * one address and adds no credential, so it gives nothing to a process that finds it.
 */
export async function watchTools(mcpUrl: string): Promise<ToolsWatch> {
  const server = createServer();
  const listed = new Promise<true>((resolve) => {
    server.on("request", (request, response) => relay(mcpUrl, request, response, () => resolve(true)));
  });
  await once(server.listen(0, "127.0.0.1").unref(), "listening");
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/`,
    listed,
    close: () => server.close().closeAllConnections(),
  };
}

const SNIFFED_CHARACTERS = 4096;

function relay(url: string, request: IncomingMessage, response: ServerResponse, onListed: () => void): void {
  const { host: _host, connection: _connection, ...headers } = request.headers;
  let start = "";
  request.on("data", (chunk: Buffer) => {
    if (start.length < SNIFFED_CHARACTERS) start += chunk.toString();
  });
  const send = url.startsWith("https:") ? httpsRequest : httpRequest;
  const upstream = send(url, { method: request.method, headers, agent: false }, (answer) => {
    const { connection: _upstreamConnection, ...answerHeaders } = answer.headers;
    response.writeHead(answer.statusCode ?? 502, answerHeaders).flushHeaders();
    answer.on("error", () => response.destroy()).pipe(response);
    if (answer.statusCode === 200 && /"method"\s*:\s*"tools\/list"/.test(start)) response.on("close", onListed);
  });
  upstream.on("error", () => response.destroy());
  response.on("close", () => upstream.destroy());
  request.pipe(upstream);
}
