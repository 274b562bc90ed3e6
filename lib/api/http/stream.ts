import { z } from "zod";
import { type App, authenticate, invoke, toRefusal } from "@/lib/api/operations";
import { isRefusal, Refusal } from "@/lib/model/errors";
import { STREAM_PING_MS } from "@/lib/model/time";
import { Latch } from "@/lib/platform/system/latch";
import { openStreams } from "./open-streams";
import { STREAM_HEADERS } from "./responses";
import { ACTIVITY_MS, NO_ACTIVITY, sharedReadsOf } from "./shared-reads";

/** Changes that come closer together than this travel as one message. */
const COALESCE_MS = 20;

/** Server-sent events. Each `changes` message carries its cursor as its id, so a reconnect resumes without a gap. */
export async function streamEvents(app: App, request: Request, url: URL, secret: string): Promise<Response> {
  const asked = request.headers.get("last-event-id") ?? url.searchParams.get("cursor");
  const parsed = z.coerce.number().int().min(0).nullable().safeParse(asked);
  if (!parsed.success) throw new Refusal("invalid", "cursor must be a whole number.", { field: "cursor" });
  const board = url.searchParams.get("board") ?? undefined;
  const listener = await authenticate(app, secret);
  const present = (await invoke(app, listener, "events.list", { board })).cursor;
  // Whoever may not hear of changes is refused with a status code, before the stream begins.
  await invoke(app, listener, "events.changes", { board, cursor: present });

  const latch = new Latch(app.clock);
  const state = { open: true };
  const shared = sharedReadsOf(app);
  const unlisten = app.database.notifier.listen(() => {
    shared.outdate();
    latch.raise();
  });
  // There may have been a commit while no stream was listening.
  shared.outdate();
  const close = (): void => {
    state.open = false;
    unlisten();
    openStreams().delete(close);
    latch.raise();
  };
  openStreams().add(close);
  request.signal.addEventListener("abort", close);

  async function* messages(): AsyncGenerator<string> {
    // Headers are held back until the first chunk.
    yield "retry: 1000\n: connected\n\n";
    let cursor = Math.min(parsed.data ?? present, present);
    let lastActivity = NO_ACTIVITY;
    let pingedAt = app.clock.now().getTime();
    while (state.open) {
      // Each round authenticates afresh, so that a revoked token stops hearing at once.
      const actor = await authenticate(app, secret);
      const changes = await shared.changes(actor, { cursor, board });
      cursor = changes.cursor;
      if (changes.json) yield `id: ${cursor}\nevent: changes\ndata: ${changes.json}\n\n`;
      if (changes.more) continue;
      const activity = await shared.activity(actor, board);
      if (activity !== lastActivity) yield `event: activity\ndata: ${activity}\n\n`;
      // A browser shows no comment to the page, which needs a sign of life to tell a quiet link from a dead one.
      if (app.clock.now().getTime() - pingedAt >= STREAM_PING_MS) {
        pingedAt = app.clock.now().getTime();
        yield "event: ping\ndata: {}\n\n";
      }
      lastActivity = activity;
      await new Promise<void>((resolve) => app.clock.after(COALESCE_MS, resolve));
      await latch.wait(activity === NO_ACTIVITY ? STREAM_PING_MS : ACTIVITY_MS);
    }
  }

  const source = messages();
  const encoder = new TextEncoder();
  // Pulled, not pushed: a slow reader holds up its own cursor, and nothing piles up in memory.
  const body = new ReadableStream<Uint8Array>({
    async pull(controller) {
      try {
        const next = await source.next();
        if (!next.done) return controller.enqueue(encoder.encode(next.value));
      } catch (error) {
        if (state.open || isRefusal(error)) {
          controller.enqueue(encoder.encode(`event: refused\ndata: ${JSON.stringify(toRefusal(app, error))}\n\n`));
        }
      }
      close();
      controller.close();
    },
    cancel: close,
  });
  return new Response(body, { headers: STREAM_HEADERS });
}
