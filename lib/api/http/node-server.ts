import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { getRequestListener } from "@hono/node-server";
import type { App } from "@/lib/api/operations";
import { handleRequest } from "./handler";

export interface Served {
  url: string;
  close(): Promise<void>;
}

/** The API alone, on a free loopback port. Workers report here, so they do not depend on the web server. */
export function serveApi(app: App): Promise<Served> {
  return serveOnLoopback((request) => handleRequest(app, request));
}

export async function serveOnLoopback(handle: (request: Request) => Promise<Response>): Promise<Served> {
  const server = createServer(getRequestListener(handle, { overrideGlobalObjects: false }));
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    async close() {
      const closed = once(server.close(), "close");
      server.closeAllConnections();
      await closed;
    },
  };
}
