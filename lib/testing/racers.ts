import { fork } from "node:child_process";
import { once } from "node:events";
import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";
import { onTestFinished } from "vitest";
import type { RaceName } from "./racer";
import { tempFolder } from "./world";

const root = fileURLToPath(new URL("../..", import.meta.url));

/** Starts one real process for each name, lets them all go at the same moment, and returns what each got. */
export async function race(home: string, names: RaceName[]) {
  const folder = tempFolder();
  const outfile = join(folder, "racer.mjs");
  symlinkSync(join(root, "node_modules"), join(folder, "node_modules"));
  await build({
    entryPoints: [join(root, "lib/testing/racer.ts")],
    alias: { "@": root },
    outfile,
    bundle: true,
    platform: "node",
    format: "esm",
    packages: "external",
  });

  const racers = names.map((name) => {
    const child = fork(outfile, [name], { env: { MUSTER_HOME: home } as never, execArgv: [] });
    onTestFinished(() => void child.kill());
    const crashed = new Promise<never>((_resolve, reject) => {
      child.on("exit", (code) => code && reject(new Error(`The racer "${name}" exited with ${code}`)));
    });
    return { child, hear: async () => (await Promise.race([once(child, "message"), crashed]))[0] as string[] };
  });
  await Promise.all(racers.map(({ hear }) => hear()));
  const results = racers.map(({ hear }) => hear());
  for (const { child } of racers) child.send("go");
  return Promise.all(results);
}
