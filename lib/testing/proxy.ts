import { once } from "node:events";
import { createServer, type IncomingMessage, request, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";

/**
 * `refuse` and `swallow` never reach the server: the first resets the connection, the second leaves it hanging.
 * With `drop` and `hang` the server acts, and its reply is lost in those two ways. A number delays the reply.
 */
export type Fate = "pass" | "refuse" | "swallow" | "drop" | "hang" | number;

/** A bad network between a client and a server, both on loopback. */
export async function startProxy(target: () => string) {
  const waiters: { operation: string; resolve: () => void }[] = [];

  function forward(incoming: IncomingMessage, outgoing: ServerResponse) {
    const operation = incoming.url?.split("?")[0]?.split("/").at(-1) ?? "";
    const fate = proxy.fate(operation);
    const note = () => {
      proxy.seen.push(operation);
      for (const waiter of waiters) if (waiter.operation === operation) waiter.resolve();
    };
    if (fate === "refuse") outgoing.destroy();
    if (fate === "refuse" || fate === "swallow") return note();
    const onward = request(`${target()}${incoming.url}`, { method: incoming.method, headers: incoming.headers });
    onward.on("error", () => outgoing.destroy());
    outgoing.on("close", () => onward.destroy());
    onward.on("response", (reply) => {
      note();
      reply.on("error", () => outgoing.destroy());
      const pass = () => reply.pipe(outgoing.writeHead(reply.statusCode ?? 502, reply.headers));
      if (fate === "drop") outgoing.destroy();
      else if (fate === "pass") pass();
      else if (fate !== "hang") setTimeout(pass, fate);
    });
    incoming.on("data", (chunk) => proxy.onBytes(chunk)).pipe(onward);
  }

  const server = createServer(forward);
  await once(server.listen(0, "127.0.0.1"), "listening");
  const proxy = {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    fate: (_operation: string): Fate => "pass",
    onBytes: (_sent: Buffer) => {},
    /** The operations that have met their fate. */
    seen: [] as string[],
    next: (operation: string) => new Promise<void>((resolve) => waiters.push({ operation, resolve })),
    cut(how: "refuse" | "swallow" = "refuse") {
      proxy.fate = () => how;
      if (how === "refuse") server.closeAllConnections();
    },
    restore() {
      proxy.fate = () => "pass";
    },
    async close() {
      const closed = once(server.close(), "close");
      server.closeAllConnections();
      await closed;
    },
  };
  return proxy;
}
