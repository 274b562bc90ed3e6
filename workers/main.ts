import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { openApp } from "@/lib/api/operations";
import { isRefusal } from "@/lib/model/errors";
import { processEnvironment } from "@/lib/platform/system/environment";
import { captureConsole } from "@/lib/platform/system/process-log";
import { startBackups } from "./backups";
import { startCommands } from "./commands";
import { startConversations } from "./conversations";
import { Dispatcher } from "./dispatcher";
import { startDocWatch } from "./doc-watch";
import { startEventLog } from "./event-log";
import { startIndexer } from "./indexer";
import { startOutbox } from "./outbox";
import { startScheduler } from "./scheduler";
import { startTelegram } from "./telegram";

async function main(): Promise<void> {
  const text = { type: "string" } as const;
  const { values } = parseArgs({ options: { once: { type: "boolean" }, max: text, board: text, interval: text } });
  const env = processEnvironment();
  const app = openApp({ name: "workers", env });
  // Whoever reads this process's output may go away first, and that must not stop it from ending its workers.
  process.stderr.on("error", () => {});
  captureConsole(app.log);
  process.on("uncaughtException", die);
  const stopEventLog = values.once ? undefined : await startEventLog(app);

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
  const stopIndexer = values.once ? undefined : startIndexer(app);
  const stopScheduler = values.once ? undefined : startScheduler(app);
  const stopOutbox = values.once ? undefined : startOutbox(app);
  const stopConversations = values.once ? undefined : startConversations(app);
  const stopTelegram = values.once ? undefined : startTelegram(app);
  const stopCommands = values.once ? undefined : startCommands(app);
  const stopDocWatch = values.once ? undefined : startDocWatch(app);
  const stopBackups = values.once ? undefined : startBackups(app);
  await dispatcher.run();
  await stopBackups?.();
  await stopDocWatch?.();
  await stopTelegram?.();
  await stopConversations?.();
  await stopCommands?.();
  await stopScheduler?.();
  await stopIndexer?.();
  await stopOutbox?.();
  await stopEventLog?.();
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
