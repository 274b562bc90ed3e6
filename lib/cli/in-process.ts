// The only file of the CLI that loads the engine. It is imported on demand, so that a call to a server starts fast.

import { authenticate, type Client, clientFor, openApp, toRefusal } from "@/lib/api/operations";
import { OWNER } from "@/lib/model/access";
import type { Connection, Io } from "./io";

export function inProcess({ env, clock }: Io, token: string | undefined): Connection {
  const app = openApp({ name: "cli", env, clock });
  app.standIn = async () => void (await (await import("@/lib/api/server")).dispatchOnce({ max: 0, wait: true }));

  /** Authenticates on every call, as a server does, so that a revoked token stops following at once. */
  async function asCaller<Value>(work: (client: Client) => Promise<Value>): Promise<Value> {
    try {
      return await work(clientFor(app, token === undefined ? OWNER : await authenticate(app, token)));
    } catch (error) {
      throw toRefusal(app, error);
    }
  }

  return {
    client: {
      call: (name, input, options) => asCaller((client) => client.call(name, input, options)),
      download: (name, input) => asCaller((client) => client.download(name, input)),
    },
    url: null,
    listen: (onChange, signal) => signal.addEventListener("abort", app.database.notifier.listen(onChange)),
    close: () => app.database.close(),
  };
}
