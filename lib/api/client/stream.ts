import { createParser, type EventSourceMessage } from "eventsource-parser";
import type { Output } from "@/lib/api/operations/types";
import { isRefusal, Refusal } from "@/lib/model/errors";
import { type Clock, systemClock } from "@/lib/platform/system/clock";
import { Latch } from "@/lib/platform/system/latch";
import { readBody, type Server, send } from "./request";

export type StreamMessage =
  | { event: "open" }
  | { event: "changes"; data: Output<"events.changes"> }
  | { event: "activity"; data: Output<"runs.activity"> };

interface StreamOptions {
  board?: string;
  /** Omitted, the stream starts at the first change that it hears. */
  cursor?: number;
  signal: AbortSignal;
  clock?: Clock;
}

const RECONNECT_MS = 1000;

/** Follows the live stream until the signal aborts. A lost connection resumes at its cursor; a refusal is thrown. */
export async function* followStream(server: Server, options: StreamOptions): AsyncGenerator<StreamMessage> {
  const { board, signal, clock = systemClock } = options;
  let { cursor } = options;
  const pause = new Latch(clock);
  signal.addEventListener("abort", pause.raise, { once: true });
  while (!signal.aborted) {
    try {
      for await (const message of listenOnce(server, { board, cursor }, signal)) {
        if (message.event === "changes") cursor = message.data.cursor;
        yield message;
      }
    } catch (error) {
      if (!isRefusal(error, "unavailable")) throw error;
    }
    await pause.wait(RECONNECT_MS);
  }
}

async function* listenOnce(server: Server, query: object, signal: AbortSignal): AsyncGenerator<StreamMessage> {
  const response = await send(server, { method: "GET", path: "/events/stream", query, signal });
  const parsed: EventSourceMessage[] = [];
  const parser = createParser({ onEvent: (message) => parsed.push(message) });
  const decoder = new TextDecoder();
  try {
    yield { event: "open" };
    for await (const chunk of readBody(server, response)) {
      parser.feed(decoder.decode(chunk, { stream: true }));
      for (const { event, data } of parsed.splice(0)) {
        if (event === "refused") throw Refusal.from(JSON.parse(data));
        if (event === "changes" || event === "activity") yield { event, data: JSON.parse(data) };
      }
    }
  } finally {
    response.destroy();
  }
}
