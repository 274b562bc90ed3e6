import { type ChildProcess, spawn } from "node:child_process";
import { inBundle, Service, STOP_SIGNALS } from "@/lib/api/server";
import { Redactor } from "@/lib/model/redact";
import { secretsIn } from "@/lib/model/secrets";
import { systemClock as clock } from "@/lib/platform/system/clock";
import type { Environment } from "@/lib/platform/system/environment";
import type { Home } from "@/lib/platform/system/home";
import { type Holder, holdAlone } from "@/lib/platform/system/locks";
import { identify } from "@/lib/platform/system/processes";
import { consoleLogger } from "./console-log";
import { uptimeMs } from "./lease-file";
import { RemoteRunner } from "./remote-runner";
import { succeedEarlierRunner } from "./watchdog";

const WATCHDOG_GRACE_MS = 5000;

interface Hooks {
  prepare(): Promise<void>;
  say(line: string): void;
}

/** `muster runner`: this process and its watchdog, until a signal comes. `prepare` runs once the folder is known to be free. */
export async function runRemoteRunner(home: Home, env: Environment, hooks: Hooks): Promise<void> {
  const refusal = ({ pid }: Holder): string => `A runner is already using this data folder, as process ${pid}.`;
  const release = await holdAlone(home, "runner", "runner", refusal);
  await runAlone(home, env, hooks).finally(release);
}

async function runAlone(home: Home, env: Environment, { prepare, say }: Hooks): Promise<void> {
  await succeedEarlierRunner(home.runnerLease);
  await prepare();
  // A closed terminal must not keep the runner from stopping its workers.
  for (const stream of [process.stdout, process.stderr]) stream.on("error", () => {});
  const log = consoleLogger(env, new Redactor(secretsIn(env)), say);
  const runner = new RemoteRunner({ home, env, clock, log, uptimeMs, say, cliPath: inBundle("muster.mjs") });

  const start = (): ChildProcess => {
    const args = [inBundle("watchdog.mjs"), home.runnerLease];
    // The watchdog gets a session of its own, so that it outlives whatever ends the runner's session.
    const child = spawn(process.execPath, args, { detached: true, stdio: "ignore" });
    if (child.pid !== undefined) runner.lease.noteWatchdog(identify(child.pid));
    return child;
  };
  const watchdog = new Service({ name: "watchdog", graceMs: WATCHDOG_GRACE_MS, start, clock, warn: say });
  watchdog.keepAlive();
  const stop = (): void => runner.stop();
  for (const signal of STOP_SIGNALS) process.on(signal, stop);
  try {
    await runner.run();
  } finally {
    for (const signal of STOP_SIGNALS) process.off(signal, stop);
    await watchdog.stop();
  }
}
