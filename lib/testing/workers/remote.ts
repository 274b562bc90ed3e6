import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { onTestFinished, vi } from "vitest";
import { serveApi } from "@/lib/api/http";
import type { Input } from "@/lib/api/operations";
import { Redactor } from "@/lib/model/redact";
import { readIfPresent } from "@/lib/platform/system/files";
import { Home } from "@/lib/platform/system/home";
import { changeSettings, joinServer, OwnLanes, type RunnerSettings, statusOf } from "@/lib/runner/remote";
import { consoleLogger } from "@/lib/runner/remote/console-log";
import { RemoteRunner } from "@/lib/runner/remote/remote-runner";
import { FakeClock } from "@/lib/testing/clock";
import { startProxy } from "@/lib/testing/proxy";
import { tempFolder } from "@/lib/testing/world";
import { createFleet, DIST } from "./fleet";

const PATIENCE = { timeout: 100_000, interval: 20 };

/** For a worker's script: it says that it is at work, and waits for the test's `go`. */
export const AWAIT_GO = 'echo $$ >> "$SHARED/pids"; until [ -e "$SHARED/go" ]; do sleep 0.02; done';

/** A server with a dispatcher, and hosts that reach it through a proxy each. No two of their clocks agree. */
export async function createHosts({ dispatches = true, fleet = createFleet() } = {}) {
  const api = await serveApi(fleet.app);
  onTestFinished(api.close);
  if (dispatches) await fleet.dispatch();

  async function addHost(name: string, settings: Partial<RunnerSettings> = {}) {
    const proxy = await startProxy(() => api.url);
    onTestFinished(proxy.close);
    const home = new Home(tempFolder(), undefined, tempFolder()).forRunner();
    changeSettings(home, settings);
    if (settings.server) changeSettings(home, { server: { ...settings.server, url: proxy.url } });
    else await joinServer(home, proxy.url, (await fleet.owner.call("hosts.invite", {})).code, name);
    const clock = new FakeClock(Date.UTC(1999, 0, 1));
    const lanes = new OwnLanes(home);
    const said: string[] = [];
    let asleepMs = 0;

    /** Lets the host's time pass in small steps, for as long as it takes. */
    const eventually = <Value>(check: () => Value | Promise<Value>) =>
      vi.waitUntil(() => {
        clock.advance(0.1);
        return check();
      }, PATIENCE);

    return {
      ...{ home, proxy, clock, lanes, said, eventually },
      lane: (lane: string, command: string, more: Partial<Input<"lanes.add">> = {}) =>
        lanes.add({ name: lane, command, ...more, env: { SHARED: fleet.shared, ...more.env } }),
      /** As when a lid is closed: time passes, and no timer fires. */
      sleep(seconds: number) {
        asleepMs += seconds * 1000;
      },
      kept: (card: string) => vi.waitUntil(() => statusOf(home).kept_reports.includes(card), PATIENCE),
      start(env: Record<string, string> = {}) {
        const runner = new RemoteRunner({
          ...{
            home,
            clock,
            log: consoleLogger({}, new Redactor([]), (line) => said.push(line)),
            cliPath: join(DIST, "muster.mjs"),
          },
          env: { PATH: process.env.PATH, HOME: fleet.shared, ...env },
          uptimeMs: () => clock.now().getTime() + asleepMs,
          say: (line) => said.push(line),
        });
        const ended = runner.run().catch((error: Error) => error);
        const stop = async () => {
          runner.stop();
          await ended;
        };
        onTestFinished(stop);
        return { ended, stop };
      },
    };
  }

  return {
    ...fleet,
    url: api.url,
    addHost,
    atWork: () => vi.waitUntil(() => readIfPresent(join(fleet.shared, "pids")), PATIENCE),
    workersGone: () => vi.waitUntil(() => fleet.survivors().length === 0, PATIENCE),
    go: () => writeFileSync(join(fleet.shared, "go"), ""),
    /** Lets the server's clock run until it has given the host up. */
    lose: (name: string) =>
      vi.waitUntil(async () => {
        fleet.clock.advance(5);
        return (await fleet.app.database.read((db) => db.host.findUnique({ where: { name } })))?.lostAt;
      }, PATIENCE),
  };
}
