import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { openApp } from "@/lib/api/operations";
import { isRefusal } from "@/lib/model/errors";
import { processEnvironment } from "@/lib/platform/system/environment";
import { captureConsole } from "@/lib/platform/system/process-log";
import { backups } from "./backups";
import { slashCommands } from "./commands";
import { Dispatcher } from "./dispatcher";
import { eventLogFromNow } from "./event-log";
import { pullRequests, tendDuePullRequests } from "./pull-requests";
import { telegram } from "./telegram";
import { conversationTimers, docWatch, indexer, outbox, scheduler } from "./ticks";
import { startTicks } from "./worker-loop";

/** These run beside the dispatcher. They stop after it, from last to first, so the outbox outlasts whatever fills it. */
const TICKS = [
  outbox,
  indexer,
  scheduler,
  slashCommands,
  conversationTimers,
  telegram,
  docWatch,
  backups,
  pullRequests,
];

async function main(): Promise<void> {
  const text = { type: "string" } as const;
  const { values } = parseArgs({ options: { once: { type: "boolean" }, max: text, board: text, interval: text } });
  const env = processEnvironment();
  const app = openApp({ name: "workers", env });
  // Whoever reads this process's output may go away first, and that must not stop it from ending its workers.
  process.stderr.on("error", () => {});
  captureConsole(app.log);
  process.on("uncaughtException", die);
  // The event log takes its cursor here, so that it has what the dispatcher recovers as it starts.
  const ticks = values.once ? [] : [await eventLogFromNow(app), ...TICKS];

  let stopAsked = false;
  let dispatcher: Dispatcher | undefined;
  const stop = (): void => {
    stopAsked = true;
    dispatcher?.stop();
  };
  for (const signal of ["SIGTERM", "SIGINT", "SIGHUP"]) process.on(signal, stop);
  if (!values.once) process.on("disconnect", stop);

  dispatcher = await Dispatcher.start(app, {
    env,
    cliPath: fileURLToPath(new URL("muster.mjs", import.meta.url)),
    once: values.once,
    max: values.max === undefined ? undefined : Number(values.max),
    board: values.board,
    intervalSeconds: values.interval === undefined ? undefined : Number(values.interval),
  });
  const orphaned = process.connected === false && !values.once;
  if (stopAsked || orphaned) dispatcher.stop();
  tellParent(values.once ? { type: "dispatched", report: await dispatcher.tick() } : { type: "ready" });
  if (!values.once) app.log.info("ready");
  const stopTicks = startTicks(app, ticks);
  await dispatcher.run();
  if (values.once && !stopAsked) await tendDuePullRequests(app);
  await stopTicks();
  await app.database.close();
}

function tellParent(message: object): void {
  if (process.connected) process.send?.(message, () => {});
}

function die(error: unknown): never {
  console.error(isRefusal(error) ? error.message : error);
  process.exit(1);
}

main().then(() => process.exit(0), die);
