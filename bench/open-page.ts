import { once } from "node:events";
import { get, type IncomingMessage } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";
import { createParser } from "eventsource-parser";
import { bearer } from "@/e2e/support/install";
import type { Output } from "@/lib/api/operations/types";
import { timeGet } from "./http";

// As in components/data/session.tsx and components/data/live/changes.ts.
const FLEET_REFETCH_MS = 5000;
const REFETCH_GAP_MS = 800;
const STALE_AFTER_A_MOVE = ["/fleet", "/review?limit=0", "/attention?limit=0"];

/** The requests of a browser that shows the board, without the browser: fifty of those would take both cores. */
export class OpenPage {
  /** The cards that it has been told are done. */
  readonly done = new Set<string>();
  private stale = false;
  private readonly closing = new AbortController();
  private working: Promise<unknown> | undefined;

  constructor(
    private readonly url: string,
    private readonly token: string,
    private readonly onError: (error: unknown) => void,
  ) {}

  async open(): Promise<void> {
    await timeGet(`${this.url}/boards/default`, "</html>", this.token);
    const request = get(`${this.url}/api/v1/events/stream`, {
      headers: bearer(this.token),
      signal: this.closing.signal,
    });
    const [stream] = (await once(request, "response")) as [IncomingMessage];
    const unlessClosing = (error: unknown): unknown => this.closing.signal.aborted || this.onError(error);
    request.on("error", unlessClosing);
    this.working = Promise.all([this.listen(stream), this.refetch()].map((work) => work.catch(unlessClosing)));
  }

  async close(): Promise<void> {
    this.closing.abort();
    await this.working;
  }

  private async listen(stream: IncomingMessage): Promise<never> {
    const parser = createParser({
      onEvent: ({ event, data }) => {
        if (event === "refused") throw new Error(`A stream was refused: ${data}`);
        if (event !== "changes") return;
        const { events, cards }: Output<"events.changes"> = JSON.parse(data);
        for (const card of cards) if (card.status === "done") this.done.add(card.id);
        this.stale ||= events.some(({ kind }) => kind !== "heartbeat");
      },
    });
    for await (const text of stream.setEncoding("utf8")) parser.feed(text);
    throw new Error(`A stream ended, after HTTP ${stream.statusCode}.`);
  }

  private async refetch(): Promise<never> {
    // People do not open their pages in step.
    for (let fleetDue = performance.now() + Math.random() * FLEET_REFETCH_MS; ; ) {
      await sleep(REFETCH_GAP_MS, undefined, { signal: this.closing.signal });
      const paths = this.stale ? STALE_AFTER_A_MOVE : performance.now() >= fleetDue ? ["/fleet"] : [];
      if (paths.length === 0) continue;
      this.stale = false;
      await Promise.all(paths.map((path) => timeGet(`${this.url}/api/v1${path}`, "{", this.token)));
      fleetDue = performance.now() + FLEET_REFETCH_MS;
    }
  }
}
