import { type App, clientFor } from "@/lib/api/operations";
import { SYSTEM } from "@/lib/model/access";
import type { EventView } from "@/lib/model/views/history";

/** A burst of commits is read in one query. */
const GATHER_MS = 1000;

/** Copies the head of each new event to the log, and never its payload. Resolves to a function that stops it. */
export async function startEventLog(app: App): Promise<() => Promise<void>> {
  if (!app.log.isLevelEnabled("info")) return async () => {};
  const client = clientFor(app, { ...SYSTEM, permissions: ["read", "install"] });
  let { cursor } = await client.call("events.list", {});
  let cancel: (() => void) | undefined;
  let working = Promise.resolve();

  async function copy(): Promise<void> {
    for (let more = true; more; ) {
      const page = await client.call("events.list", { cursor });
      for (const event of page.events) write(event);
      ({ cursor, more } = page);
    }
  }
  function write({ id, kind, board, task_id: card, run_id: run, status, actor }: EventView): void {
    const known = Object.entries({ event: id, board, card, run, status, actor }).filter(([, value]) => value !== null);
    // The start and end of a run, and whatever is not about one card, such as a new token or a paused lane.
    const isNotable = card === null || (run !== null && status !== null);
    app.log[isNotable ? "info" : "debug"](Object.fromEntries(known), kind);
  }
  function catchUp(): Promise<void> {
    cancel?.();
    cancel = undefined;
    working = working.then(copy).catch((err: unknown) => app.log.warn({ err }, "could not read events for the log"));
    return working;
  }

  const unlisten = app.database.notifier.listen(() => {
    cancel ??= app.clock.after(GATHER_MS, catchUp);
  });
  return () => {
    unlisten();
    return catchUp();
  };
}
