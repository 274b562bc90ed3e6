import { Readable } from "node:stream";
import { type Server, send } from "@/lib/api/client";
import { relayRequest, type Served, serveOnLoopback } from "@/lib/api/http";
import type { Client } from "@/lib/api/operations/types";

/** Long enough for the pings of an event stream. */
const STREAM_SILENCE_MS = 300_000;

interface Upstream {
  clientFor(token: string): Client;
  server(token: string, slowMs: number): Server;
}

/** The API as this host's workers see it, on a free loopback port. */
export function serveRelay({ clientFor, server }: Upstream): Promise<Served> {
  return serveOnLoopback((request) =>
    relayRequest(request, {
      clientFor,
      async get(token, path, query) {
        const lastId = request.headers.get("last-event-id");
        const headers: Record<string, string> = lastId === null ? {} : { "last-event-id": lastId };
        const exchange = { method: "GET", path, query, headers, signal: request.signal } as const;
        const answer = await send(server(token, STREAM_SILENCE_MS), exchange);
        const type = answer.headers["content-type"] ?? "application/json";
        return new Response(Readable.toWeb(answer) as ReadableStream, { headers: { "content-type": type } });
      },
    }),
  );
}
