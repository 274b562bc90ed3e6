import { onTestFinished } from "vitest";
import { closeStreams, serveApi } from "@/lib/http";
import { systemClock } from "@/lib/system/clock";
import { createWorld } from "./world";

/** A world whose API is served on loopback. Its time stands still, but a stream's timers run. */
export async function servedWorld() {
  const world = createWorld();
  const server = await serveApi({ ...world.app, clock: { ...systemClock, now: () => world.clock.now() } });
  onTestFinished(() => {
    closeStreams();
    return server.close();
  });

  /** Sends "METHOD /path" under /api/v1: as the owner, unless other headers are given. */
  function send(
    line: string,
    body?: unknown,
    headers: Record<string, string> = { authorization: `Bearer ${world.app.ownerKey}` },
  ) {
    const [method, path] = line.split(" ");
    const raw = typeof body === "string" || body instanceof Uint8Array || body instanceof FormData;
    return fetch(`${server.url}/api/v1${path}`, {
      method,
      headers,
      body: raw ? (body as BodyInit) : JSON.stringify(body),
    });
  }

  return {
    ...world,
    url: server.url,
    send,
    json: async (...request: Parameters<typeof send>) => (await send(...request)).json(),
  };
}
