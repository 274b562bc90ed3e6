import { onTestFinished } from "vitest";
import { closeStreams, serveApi } from "@/lib/api/http";
import { systemClock } from "@/lib/platform/system/clock";
import { createWorld, type World } from "./world";

/** Serves a world's API on loopback, and gives its address. Its time stands still, but a stream's timers run. */
export async function serve(world: World) {
  const server = await serveApi({ ...world.app, clock: { ...systemClock, now: () => world.clock.now() } });
  onTestFinished(() => {
    closeStreams();
    return server.close();
  });
  return server.url;
}

export async function servedWorld() {
  const world = createWorld();
  const url = await serve(world);

  /** Sends "METHOD /path" under /api/v1: as the owner, unless other headers are given. */
  function send(
    line: string,
    body?: unknown,
    headers: Record<string, string> = { authorization: `Bearer ${world.app.ownerKey}` },
  ) {
    const [method, path] = line.split(" ");
    const raw = typeof body === "string" || body instanceof Uint8Array || body instanceof FormData;
    return fetch(`${url}/api/v1${path}`, {
      method,
      headers,
      body: raw ? (body as BodyInit) : JSON.stringify(body),
    });
  }

  return {
    ...world,
    url,
    send,
    json: async (...request: Parameters<typeof send>) => (await send(...request)).json(),
  };
}
