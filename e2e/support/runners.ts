import type { ChildProcess } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { ProcessIdentity } from "@/lib/platform/system/processes";
import { startProxy } from "@/lib/testing/proxy";
import { test as base } from "./index";
import { Install } from "./install";

/** Another host: a data folder of its own, and a proxy between it and the server. */
async function createHost(server: Install, name: string, flags: string[]) {
  const install = new Install();
  const proxy = await startProxy(() => server.url);
  const { command } = await server.json(["hosts", "add", name]);
  const line = [...command.replace(server.url, proxy.url).split(" ").slice(1), ...flags];
  let child: ChildProcess | undefined;
  return {
    ...{ name, install, proxy, line },
    lane: (lane: string, script: string, ...more: string[]) =>
      install.json(["runner", "lanes", "add", lane, "--command", script, "--env", `SHARED=${server.folder}`, ...more]),
    async start(args = line) {
      ({ child } = await install.background(args, /This host is/));
    },
    stop: (signal: NodeJS.Signals) => install.stop(signal, child),
    processes: (): { runner: ProcessIdentity; watchdog: ProcessIdentity } =>
      JSON.parse(readFileSync(join(install.home, "runner", "lease.json"), "utf8")),
  };
}

export type Host = Awaited<ReturnType<typeof createHost>>;

export const test = base.extend<{ addHost(name: string, ...flags: string[]): Promise<Host> }>({
  addHost: async ({ muster }, use, info) => {
    const hosts: Host[] = [];
    await use(async (name, ...flags) => {
      hosts.push(await createHost(muster, name, flags));
      return hosts.at(-1) as Host;
    });
    for (const { name, install, proxy } of hosts) {
      await install.dispose();
      await proxy.close();
      if (info.status !== info.expectedStatus) await info.attach(`${name}'s output`, { body: install.output });
    }
  },
});
