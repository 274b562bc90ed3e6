import type { Readable, Writable } from "node:stream";
import { finished } from "node:stream/promises";
import { StdioServerTransport, serveStdio } from "@modelcontextprotocol/server/stdio";
import { LIMITS } from "@/lib/model/limits";
import { type Connection, createServer } from "./server";

/** Serves until the client closes its end. */
export async function serveMcpStdio(connection: Connection, input: Readable, output: Writable): Promise<void> {
  // A bad credential ends the command with its reason, instead of failing the handshake without one.
  await connection.client.call("me.show", {});
  const transport = new StdioServerTransport(input, output, { maxBufferSize: LIMITS.requestBytes });
  const served = serveStdio(() => createServer(connection), { transport });
  await finished(input, { writable: false }).finally(() => served.close());
}
