import { readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { onTestFinished } from "vitest";
import type { Input } from "@/lib/api/operations";
import { CLOCK_RECORD_SECONDS } from "@/lib/model/clocks";
import { processTable } from "@/lib/platform/system/processes";
import { createWorld, tempFolder } from "@/lib/testing/world";
import { Dispatcher, type DispatcherOptions } from "@/workers/dispatcher";

export const DIST = fileURLToPath(new URL("../../../dist", import.meta.url));

/** A world whose lanes run real processes, which report through the bundled CLI. */
export function createFleet(serverEnv: Record<string, string> = {}) {
  const world = createWorld(serverEnv);
  const shared = tempFolder();
  const env = { PATH: process.env.PATH, HOME: shared, ...world.env };

  const released = (id: string, count = 1) =>
    world.until(async () => {
      const { runs } = await world.show(id);
      const over = runs.filter((run) => run.ended_at !== null && !run.stopping);
      return over.length >= count ? over : null;
    }) as Promise<Awaited<ReturnType<typeof world.show>>["runs"]>;

  return {
    ...world,
    env,
    /** A folder that every worker knows as $SHARED. */
    shared,
    read: (name: string) => readFileSync(join(shared, name), "utf8"),
    /** The pids that workers appended to $SHARED/pids and that are still alive. */
    survivors: () =>
      readFileSync(join(shared, "pids"), "utf8")
        .trim()
        .split(/\s+/)
        .map(Number)
        .filter((pid) => processTable.one(pid)),

    lane: (name: string, command: string, settings: Partial<Input<"lanes.add">> = {}) =>
      world.owner.call("lanes.add", { name, command, ...settings, env: { SHARED: shared, ...settings.env } }),

    async dispatch(options: Partial<DispatcherOptions> = {}) {
      const stopping = { graceMs: 100, signal: (pid: number, signal: string) => void process.kill(pid, signal) };
      const defaults = { env, cliPath: join(DIST, "muster.mjs"), stopping, intervalSeconds: CLOCK_RECORD_SECONDS };
      const dispatcher = await Dispatcher.start(world.app, { ...defaults, ...options });
      const running = dispatcher.run();
      const stop = () => {
        dispatcher.stop();
        return running;
      };
      onTestFinished(stop);
      return { stop };
    },

    /** Moves the clock on, but the last seconds only once a loop has set its timer for that very moment. */
    async sleepUntil(seconds: number) {
      await world.clock.elapse(CLOCK_RECORD_SECONDS);
      world.clock.advance(seconds - CLOCK_RECORD_SECONDS - 7);
      await world.clock.elapse(7);
    },

    /** Waits until this many of the card's runs have ended and been swept. */
    released,
    /** Waits for a worker's `muster heartbeat --note NOTE`. */
    noted: (id: string, note: string, count = 1) =>
      world.until(
        async () => (await world.show(id)).events.filter((event) => event.payload?.note === note).length >= count,
      ),
    reaches: (id: string, status: string) => world.until(async () => (await world.status(id)) === status),
    log: async (runId: number) => (await world.owner.call("runs.log", { run_id: runId })).text,
  };
}
