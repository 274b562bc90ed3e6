import { type ChildProcess, fork, type StdioOptions } from "node:child_process";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { type ErrorBody, Refusal } from "@/lib/model/errors";
import { type Environment, homeFrom, processEnvironment } from "@/lib/platform/system/environment";

export const STOP_SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

/** What the processes of a Muster tell the one that started them. */
export type Message =
  | { type: "listening"; port: number; url: string; publicUrl: string }
  | { type: "ready" }
  | { type: "dispatched"; report: unknown }
  | { type: "refused"; error: ErrorBody };

export interface Launch {
  entry: "backup" | "prepare" | "web" | "workers";
  args?: string[];
  env?: Environment;
  /** For a process that outlives the command, and so must not hold its output open. */
  silent?: boolean;
}

/** The bundle is flat, so its entries lie beside whichever chunk holds this code. */
export function inBundle(name: string): string {
  return join(dirname(fileURLToPath(import.meta.url)), name);
}

/** In a session of its own, so that Ctrl-C reaches the parent alone. It learns of the parent's death by IPC. */
export function launch({ entry, args = [], env, silent }: Launch): ChildProcess {
  const inherited = processEnvironment();
  // Logs go to stderr. Stdout would carry only Next's progress lines, which are of use in development.
  const stdout = inherited.MUSTER_DEV_CHECKOUT ? "inherit" : "ignore";
  const stdio: StdioOptions = ["ignore", stdout, silent ? "ignore" : "inherit", "ipc"];
  // The web server changes its directory, so a relative data folder is resolved here.
  const merged: Environment = { ...inherited, MUSTER_HOME: homeFrom(inherited).root, ...env };
  return fork(inBundle(`${entry}.mjs`), args, { stdio, detached: true, env: merged as NodeJS.ProcessEnv });
}

/** Rejects if the process refuses to start, or ends first. */
export function expectMessage<Type extends Message["type"]>(
  child: ChildProcess,
  name: string,
  type: Type,
): Promise<Extract<Message, { type: Type }>> {
  return new Promise((resolve, reject) => {
    child.on("message", (message: Message) => {
      if (message.type === type) resolve(message as Extract<Message, { type: Type }>);
      if (message.type === "refused") reject(Refusal.from(message.error));
    });
    child.on("error", reject);
    // Unlike "exit", this comes after the last message.
    child.once("close", (code, signal) => {
      reject(new Refusal("unavailable", `The ${name} ${describeEnd(code, signal)} while starting.`));
    });
  });
}

export function describeEnd(code: number | null, signal: NodeJS.Signals | null): string {
  return signal ? `was killed by ${signal}` : `exited with code ${code}`;
}

export function tellParent(message: Message): Promise<void> {
  // The callback also takes the error of a parent that has gone.
  return new Promise((resolve) => (process.send ? process.send(message, () => resolve()) : resolve()));
}
