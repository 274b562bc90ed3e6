import { createMcpHandler } from "@modelcontextprotocol/server";
import { LIMITS } from "@/lib/model/limits";
import { type Connection, createServer } from "./server";

/** Answers one request of a caller who is already authenticated. Nothing is kept between requests. */
export async function serveMcpRequest(request: Request, connection: Connection): Promise<Response> {
  // Inside the SDK's handler, the refusal of a credential that has no tools would become a bare 500.
  const self = await connection.client.call("me.show", {});
  const handler = createMcpHandler(() => createServer(connection, self), {
    maxRequestBodySize: LIMITS.requestBytes,
    // A credential's tools never change, and an open subscription would hold up a shutdown.
    maxSubscriptions: 0,
  });
  return handler.fetch(request);
}
