import type { Readable, Writable } from "node:stream";
import type { Client } from "@/lib/api/operations/types";
import { Refusal } from "@/lib/model/errors";
import { type Clock, systemClock } from "@/lib/platform/system/clock";
import { type Environment, processEnvironment } from "@/lib/platform/system/environment";
import { descendsFromWorker } from "@/lib/platform/system/processes";

export interface Connection {
  client: Client;
  /** The server's address, or null when the operations run in this process. */
  url: string | null;
  /** Calls back whenever something may have changed, until the signal aborts. A call can be missed. */
  listen(onChange: () => void, signal: AbortSignal): void;
  close(): Promise<void>;
}

/** All that the CLI takes from its process. */
export interface Io {
  env: Environment;
  cwd(): string;
  stdin(): Readable & { isTTY?: boolean };
  stdout: Writable;
  stderr: Writable;
  clock: Clock;
  descendsFromWorker(): boolean;
  /** Aborts on Ctrl-C. Only a verb that follows something asks for it; any other dies of the signal as usual. */
  interruption(): AbortSignal;
  /** Set for a slash command, whose sender is not on this machine: who they are is settled, and nothing here is theirs. */
  guest?: Connection;
}

export function notFromChat(what: string): Refusal {
  return new Refusal("forbidden", `A slash command cannot ${what}. Use the \`muster\` CLI in a terminal for that.`);
}

export function processIo(): Io {
  return {
    env: processEnvironment(),
    cwd: () => process.cwd(),
    stdin: () => process.stdin,
    stdout: process.stdout,
    stderr: process.stderr,
    clock: systemClock,
    descendsFromWorker,
    interruption() {
      const controller = new AbortController();
      process.once("SIGINT", () => controller.abort());
      return controller.signal;
    },
  };
}
