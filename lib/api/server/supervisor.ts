import { isRefusal, Refusal } from "@/lib/model/errors";
import { systemClock } from "@/lib/platform/system/clock";
import { homeFrom, processEnvironment } from "@/lib/platform/system/environment";
import { errorCode } from "@/lib/platform/system/files";
import { type Holder, holdAlone } from "@/lib/platform/system/locks";
import type { Logger } from "@/lib/platform/system/logger";
import { processLog } from "@/lib/platform/system/process-log";
import { liveServer } from "@/lib/platform/system/server-record";
import { expectMessage, type Launch, launch, type Message, STOP_SIGNALS } from "./entries";
import { makeWayForRestores } from "./make-way";
import { Service } from "./service";

type ServiceLaunch = Launch & { entry: keyof typeof SERVICES };

const SERVICES = {
  // A migration is one transaction, so it can be ended at any moment.
  prepare: { name: "database check", graceMs: 5000 },
  web: { name: "web server", graceMs: 5000 },
  workers: { name: "workers process", graceMs: 30_000 },
} as const;

export interface Supervisor {
  /** Aborted once Muster is stopping. */
  signal: AbortSignal;
  log: Logger;
  /** Resolves when the process says it is ready; from then on it is kept alive. `launchOf` is asked at each start. */
  start(launchOf: () => ServiceLaunch, onMessage?: (message: Message) => void): Promise<void>;
  /** Is refused if another Muster runs that process on the data folder. It holds until all processes have stopped. */
  reserve(entry: "web" | "workers"): Promise<void>;
  /** Checks the database, and migrates it after a backup. */
  prepare(): Promise<void>;
}

/** Runs `begin`, keeps what it started alive until a signal comes, and stops it all. Resolves to the exit code. */
export async function supervise(begin: (supervisor: Supervisor) => Promise<void>): Promise<number> {
  // Its processes inherit the choice.
  processEnvironment().MUSTER_LOG_FORMAT ||= process.stderr.isTTY ? "text" : "json";
  const log = processLog("supervisor");
  const services: Service[] = [];
  const kept: Service[] = [];
  const reservations: (() => void)[] = [];
  const stopping = new AbortController();
  const stop = (): void => stopping.abort();
  const stopped = new Promise((resolve) => stopping.signal.addEventListener("abort", resolve));
  for (const signal of STOP_SIGNALS) process.on(signal, stop);
  // A closed terminal must not cut the shutdown short.
  for (const stream of [process.stdout, process.stderr]) stream.on("error", () => {});

  async function startService(launchOf: () => ServiceLaunch, onMessage?: (message: Message) => void): Promise<Service> {
    stopping.signal.throwIfAborted();
    const kind = SERVICES[launchOf().entry];
    const start = (): Service["child"] => launch(launchOf()).on("message", (message: Message) => onMessage?.(message));
    const service = new Service({ ...kind, start, clock: systemClock, warn: (line) => log.warn(line) });
    services.push(service);
    await expectMessage(service.child, kind.name, "ready");
    return service;
  }

  try {
    const begun = begin({
      signal: stopping.signal,
      log,
      async start(launchOf, onMessage) {
        const service = await startService(launchOf, onMessage);
        service.keepAlive();
        kept.push(service);
      },
      reserve: async (entry) => void reservations.push(await reserve(entry)),
      prepare: async () => void (await startService(() => ({ entry: "prepare" }))),
    });
    const serve = (): Promise<void> =>
      makeWayForRestores(homeFrom(processEnvironment()), stopping.signal, {
        async standDown() {
          log.info("stopping for a moment, while a backup is restored");
          await Promise.all(kept.map((service) => service.stop()));
        },
        standUp() {
          log.info("starting again");
          for (const service of kept) service.startAgain();
        },
      });
    await Promise.race([stopped, begun.then(serve)]);
    log.info("stopping");
    return 0;
  } catch (error) {
    if (!isRefusal(error)) throw error;
    // The answer to the command, and so in plain words.
    process.stderr.write(`${error.message}\n`);
    return 1;
  } finally {
    stop();
    await Promise.all(services.map((service) => service.stop()));
    for (const release of reservations) release();
    for (const signal of STOP_SIGNALS) process.off(signal, stop);
  }
}

async function reserve(entry: "web" | "workers"): Promise<() => void> {
  const home = homeFrom(processEnvironment());
  const refusal = ({ pid }: Pick<Holder, "pid">): string => {
    const server = liveServer(home);
    const state =
      entry === "web" ? `is already served${server ? ` at ${server.url}` : ""}` : "is already being dispatched";
    return `${home.root} ${state}, by process ${pid}. Stop that Muster, or set MUSTER_HOME to another folder.`;
  };
  const release = await holdAlone(home, entry, SERVICES[entry].name, refusal).catch((error: unknown) => {
    // A full disk must not stop Muster, and the database check explains a folder that cannot be written.
    if (isRefusal(error) || !errorCode(error)) throw error;
    return (): void => {};
  });
  // A web server outlives a supervisor that was killed, for as long as its requests take.
  const orphan = entry === "web" && liveServer(home);
  if (!orphan) return release;
  release();
  throw new Refusal("conflict", refusal(orphan));
}
