import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { getRequestListener } from "@hono/node-server";
import type { App } from "@/lib/operations";
import { handleRequest } from "./handler";

export interface Served {
  url: string;
  close(): Promise<void>;
}

/** The API alone, on a free loopback port. Workers report here, so they do not depend on the web server. */
export async function serveApi(app: App): Promise<Served> {
  const server = createServer(
    getRequestListener((request) => handleRequest(app, request), { overrideGlobalObjects: false }),
  );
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
