import type { Readable, Writable } from "node:stream";
import { type Clock, systemClock } from "@/lib/system/clock";
import { type Environment, processEnvironment } from "@/lib/system/environment";
import { descendsFromWorker } from "@/lib/system/processes";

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
