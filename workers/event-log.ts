import { type App, clientFor } from "@/lib/api/operations";
import { SYSTEM } from "@/lib/model/access";
import type { EventView } from "@/lib/model/views/history";
import type { MakeTick } from "./worker-loop";

/** The tick copies the head of each event after this call to the log, and never its payload. */
export async function eventLogFromNow(app: App): Promise<MakeTick> {
  const client = clientFor(app, { ...SYSTEM, permissions: ["read", "install"] });
  let { cursor } = await client.call("events.list", {});

  async function copy(): Promise<undefined> {
    for (let more = app.log.isLevelEnabled("info"); more; ) {
      const page = await client.call("events.list", { cursor });
      for (const event of page.events) write(app, event);
      ({ cursor, more } = page);
    }
  }
  const warn = (err: unknown): void => app.log.warn({ err }, "could not read the last events for the log");

  return () => ({ name: "event log", gatherMs: 1000, run: copy, close: () => copy().catch(warn) });
}

function write({ log }: App, { id, kind, board, task_id: card, run_id: run, status, actor }: EventView): void {
  const known = Object.entries({ event: id, board, card, run, status, actor }).filter(([, value]) => value !== null);
  // The start and end of a run are notable, and so is any event that is not about one card, such as a new token.
  const isNotable = card === null || (run !== null && status !== null);
  log[isNotable ? "info" : "debug"](Object.fromEntries(known), kind);
}
