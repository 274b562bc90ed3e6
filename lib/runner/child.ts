import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { once } from "node:events";
import type { Socket } from "node:net";
import { identify, type ProcessIdentity } from "@/lib/platform/system/processes";
import { noteShortage, requireDescriptors } from "@/lib/platform/system/shortage";
import type { ProcessTree } from "./process-tree";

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
  tree: ProcessTree;
  user?: { uid: number; gid: number };
}

/** Starts a process in a session of its own, as part of a run's tree. Rejects if it cannot be started. */
export function startChild(...given: Parameters<typeof spawnChild>): Promise<Child> {
  return spawnChild(...given).catch((error: unknown) => {
    // Drivers turn this error into words, so what it says of the host is noted first.
    noteShortage(error);
    throw error;
  });
}

async function spawnChild(program: string, args: string[], { cwd, env, tree, user }: ChildOptions): Promise<Child> {
  requireDescriptors();
  const child = spawn(program, args, {
    cwd,
    env: env as NodeJS.ProcessEnv,
    detached: true,
    uid: user?.uid,
    gid: user?.gid,
  });
  const { pid, stdin, stdout, stderr } = child;
  if (pid === undefined) throw (await once(child, "error"))[0];
  const identity = identify(pid);
  tree.add(identity);
  // A program need not read what it is sent.
  stdin.on("error", () => {});
  const exited = new Promise<Exit>((resolve) => {
    child.once("exit", (code, signal) => {
      tree.addGroup(pid);
      // A process that the child leaves running holds these pipes open, which must not keep the runner from exiting.
      for (const pipe of [stdout, stderr]) if (!pipe.destroyed) (pipe as Socket).unref();
      resolve({ code, signal });
    });
  });
  return { identity, stdin, stdout, stderr, exited };
}

export function describeExit({ code, signal }: Exit): string {
  return signal ? `was killed by ${signal}` : `exited with code ${code}`;
}
