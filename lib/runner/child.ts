import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { once } from "node:events";
import type { Socket } from "node:net";
import { PassThrough, pipeline, type Readable, type Writable } from "node:stream";
import { shellQuote } from "@/lib/model/shell";
import { CannotConfine, LAUNCH_TRIES, type Launcher, readLaunch, signalBehind } from "@/lib/platform/confinement";
import { identify, type ProcessIdentity, processTable } from "@/lib/platform/system/processes";
import { findProgram } from "@/lib/platform/system/programs";
import { noteShortage, requireDescriptors } from "@/lib/platform/system/shortage";
import { helpers, type ProcessTree } from "./process-tree";
import type { Tether } from "./tether";

export interface Exit {
  code: number | null;
  signal: NodeJS.Signals | null;
}

export interface Child extends Pick<ChildProcessWithoutNullStreams, "stdin" | "stdout" | "stderr"> {
  identity: ProcessIdentity;
  exited: Promise<Exit>;
}

interface ChildOptions {
  cwd: string;
  env: Record<string, string>;
  user?: { uid: number; gid: number };
  launcher: Launcher;
  tree: ProcessTree;
  tether: Tether;
}

/** A shell that waits inside a sandbox, and becomes a program. */
export interface Berth {
  /** `env` is added to that of the options. Rejects if the program cannot be started. */
  start(program: string, args: string[], env?: Record<string, string>): Promise<Child>;
  /** For one that is not needed after all. */
  abandon(): Promise<void>;
}

/**
 * The launcher complains on descriptor 3, and the shell gives its pid there once it is inside. So a sandbox that failed is
 * never taken for a worker that did. The shell reads its one command as input, and the program's input is descriptor 5.
 */
const LAUNCH = 'exec "$@" 4>&2 2>&3';
const ARRIVE = 'echo "started $$" >&3\n';
const OWN_DESCRIPTORS = "<&5 5<&- 2>&4 4>&- 3>&-";
const VARIABLE_NAME = /^[A-Za-z_]\w*$/;

/** Starts a confined process in a session of its own, as part of a run's tree. Rejects if it cannot be started. */
export function startChild(program: string, args: string[], options: ChildOptions): Promise<Child> {
  return openBerth(options).start(program, args);
}

/** Begins to set up a sandbox, which takes some milliseconds, before it is known what will run in it. */
export function openBerth(options: ChildOptions): Berth {
  const opening = launch(options).catch((error: unknown) => {
    // Drivers turn this error into words, so what it says of the host is noted first.
    noteShortage(error);
    throw error;
  });
  opening.catch(() => {});
  const abandon = async (): Promise<void> => {
    const shell = await opening.catch(() => null);
    shell?.commands.end();
    shell?.stdin.destroy();
    await shell?.exited;
  };
  return {
    abandon,
    async start(program, args, env = {}) {
      const path = findProgram(program, { ...options.env, ...env }, options.cwd);
      const added = Object.entries(env).filter(([name]) => VARIABLE_NAME.test(name));
      const exports = added.map(([name, value]) => `export ${name}=${shellQuote(value)}; `).join("");
      // The braces keep half a line, from a runner that died, from running.
      const line = `{ ${exports}exec ${[path ?? "", ...args].map(shellQuote).join(" ")} ${OWN_DESCRIPTORS}; }\n`;
      if (!path || line.includes("\0")) {
        await abandon();
        if (path) throw new Error("an argument or a variable holds a NUL character");
        throw Object.assign(new Error(`spawn ${program} ENOENT`), { code: "ENOENT" });
      }
      const { commands, ...child } = await opening;
      commands.end(line);
      return child;
    },
  };
}

async function launch(options: ChildOptions, tries = 1): Promise<Child & { commands: Writable }> {
  requireDescriptors();
  const { cwd, env, user, launcher, tree, tether } = options;
  const command = launcher(["/bin/sh", "-s"], { isWorker: true });
  const child = spawn("/bin/sh", ["-c", `${tether.prelude}\n${LAUNCH}`, "sh", ...command], {
    ...{ cwd, env: env as NodeJS.ProcessEnv, uid: user?.uid, gid: user?.gid, detached: true },
    stdio: ["pipe", "pipe", "pipe", "pipe", "ignore", "pipe"],
  });
  if (child.pid === undefined) throw (await once(child, "error"))[0];
  const [commands, out, err, socket, , stdin] = child.stdio as unknown as [
    Socket,
    Socket,
    Socket,
    Socket,
    null,
    Socket,
  ];
  const outer = identify(child.pid);
  tree.add(outer);
  // A program need not read what it is sent.
  for (const pipe of [commands, stdin, socket]) pipe.on("error", () => {});
  commands.write(ARRIVE);
  // Node drops what an ended child's pipes hold unless someone listens, and the caller cannot listen yet.
  const [stdout, stderr] = [buffered(out), buffered(err)];
  const ended = once(child, "exit") as Promise<[number | null, NodeJS.Signals | null]>;

  const heard = await listen(socket.unref(), ended);
  if (heard.tether) tether.hold(identify(heard.tether), socket);
  else socket.destroy();
  if (heard.pid === undefined) {
    for (const pipe of [stdin, out, err]) pipe.destroy();
    const { failure } = readLaunch(heard.complaint);
    if (failure && tries < LAUNCH_TRIES) return launch(options, tries + 1);
    const [code, signal] = await ended;
    if (failure) throw new CannotConfine(`The worker's sandbox did not start: ${failure}`);
    throw new Error(`its launcher ${describeExit({ code, signal })}. ${heard.complaint}`.trim());
  }

  const { pid } = heard;
  const isWrapped = pid !== outer.pid;
  const identity = isWrapped ? identifyChild(pid, outer.pid) : outer;
  if (isWrapped) helpers.set(outer.pid, outer.birth);
  tree.add(identity);
  tether.tell(identity);
  const exited = ended.then(([code, signal]): Exit => {
    helpers.delete(outer.pid);
    tree.addGroup(pid);
    stdin.destroy();
    // A process that the child leaves running holds these pipes open, which must not keep the runner from exiting.
    for (const pipe of [out, err]) if (!pipe.destroyed) pipe.unref();
    const behind = isWrapped ? signalBehind(code) : null;
    return behind ? { code: null, signal: behind } : { code, signal };
  });
  return { identity, commands, stdin, stdout, stderr, exited };
}

function buffered(pipe: Readable): Readable {
  return pipeline(pipe, new PassThrough(), () => {});
}

/** The process may have ended already, and its pid may be another's. */
function identifyChild(pid: number, parent: number): ProcessIdentity {
  const found = processTable.one(pid);
  return { pid, birth: found?.parent === parent ? found.birth : null };
}

interface Heard {
  tether?: number;
  pid?: number;
  complaint: string;
}

/** Resolves once the program has said that it starts, or its launcher has ended without that. */
function listen(socket: Socket, ended: Promise<unknown>): Promise<Heard> {
  let text = "";
  const numberAfter = (word: string): number | undefined =>
    Number(new RegExp(`^${word} (\\d+)\\n`, "m").exec(text)?.[1]) || undefined;
  return new Promise((resolve) => {
    const answer = (): void =>
      resolve({
        tether: numberAfter("tether"),
        pid: numberAfter("started"),
        complaint: text.replace(/^tether \d+\n/, ""),
      });
    socket.setEncoding("utf8").on("data", (piece: string) => {
      text += piece;
      if (numberAfter("started")) answer();
    });
    // What was written before the exit is read by the end of the loop's next round.
    void ended.then(() => setImmediate(() => setImmediate(answer)));
  });
}

export function describeExit({ code, signal }: Exit): string {
  return signal ? `was killed by ${signal}` : `exited with code ${code}`;
}
