import { execFileSync, fork, spawnSync } from "node:child_process";
import { once } from "node:events";
import { chmodSync, cpSync, mkdirSync, readdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { onTestFinished } from "vitest";
import { tempFolder } from "@/lib/testing/world";
import { createFleet, DIST } from "./fleet";

const NOBODY = 65_534;
const INSTALLED = [
  "package.json",
  "prisma/migrations",
  ...["package.json", "lib", "build/Release/better_sqlite3.node"].map((name) => `node_modules/better-sqlite3/${name}`),
  ...["bindings", "file-uri-to-path", "@deepseek-ai"].map((name) => `node_modules/${name}`),
];

/** Only root can play both users. */
const USERS = process.getuid?.() === 0 ? ["root", "an ordinary user"] : ["an ordinary user"];
export const MACHINES = ["bubblewrap", "landlock"].flatMap((mechanism) => USERS.map((user) => ({ mechanism, user })));

/** Returns a PATH on which bubblewrap fails as it does in a container. */
export function withoutBubblewrap(folder = tempFolder()) {
  const script = "#!/bin/sh\necho 'bwrap: No permissions to create a new namespace' >&2; exit 1\n";
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, "bwrap"), script, { mode: 0o755 });
  return `${folder}:${process.env.PATH}`;
}

/**
 * A person's machine in one temporary folder: a home with the data folder in its usual place, and a copy of Muster. So a
 * worker that is not stopped harms nothing else. The runner is the real `workers` process.
 */
export function createMachine({ mechanism, user }: { mechanism: string; user: string }) {
  const root = tempFolder();
  const [home, install, shared] = ["home", "install", "shared"].map((name) => join(root, name));
  const put = (path: string, text = "mine\n") => {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), text);
    return join(root, path);
  };
  chmodSync(root, 0o755);
  for (const folder of [home, shared]) mkdirSync(folder);
  const bundle = readdirSync(DIST).flatMap((name) => (name.endsWith(".mjs") ? `dist/${name}` : []));
  for (const name of [...INSTALLED, ...bundle])
    cpSync(join(DIST, "..", name), join(install, name), { recursive: true });
  const uid = process.getuid?.() === 0 && user !== "root" ? NOBODY : undefined;
  // Node may be installed in root's home.
  const node = process.execPath.startsWith("/root/") && uid ? join(root, "bin", "node") : process.execPath;
  if (node !== process.execPath) cpSync(process.execPath, node);
  const path = mechanism === "landlock" ? withoutBubblewrap(join(root, "bin")) : process.env.PATH;
  const PATH = `${join(root, "bin")}:${path}`.replaceAll(/:\/root\/[^:]*/g, uid ? "" : "$&");
  const fleet = createFleet({ MUSTER_HOME: join(home, ".muster"), XDG_STATE_HOME: join(home, ".local/state") });

  return {
    ...fleet,
    ...{ root, home, install, shared, put },
    lane: (name: string, command: string, settings = {}) =>
      fleet.lane(name, command, { ...settings, env: { SHARED: shared, ROOT: root } }),

    /** Runs the CLI as the machine's user, on a data folder of its own. */
    muster(args: readonly string[], MUSTER_HOME: string) {
      if (uid) execFileSync("chown", ["-R", `${uid}:${uid}`, root]);
      const env = { PATH, HOME: home, MUSTER_HOME };
      return spawnSync(node, [join(install, "dist/muster.mjs"), ...args], {
        uid,
        gid: uid,
        cwd: root,
        env,
        encoding: "utf8",
        timeout: 60_000,
      });
    },

    start() {
      if (uid) execFileSync("chown", ["-R", `${uid}:${uid}`, root]);
      const runner = fork(join(install, "dist/workers.mjs"), {
        ...{ execPath: node, execArgv: [], uid, gid: uid, cwd: root },
        env: { PATH, HOME: home, MUSTER_LOG_LEVEL: "warn" },
        stdio: ["ignore", "ignore", "inherit", "ipc"],
      });
      const ended = once(runner, "exit");
      const stop = async (signal: NodeJS.Signals = "SIGTERM") => {
        runner.kill(signal);
        await ended;
      };
      onTestFinished(() => stop());
      return { stop };
    },
  };
}
