import { rmSync } from "node:fs";
import { messageOf, Refusal } from "@/lib/model/errors";
import { readIfPresent, writeAtomically } from "@/lib/platform/system/files";
import { supervise } from "./supervisor";

export interface DaemonOptions {
  /** Seconds between the passes that no commit has asked for. */
  interval?: number;
  max?: number;
  pidfile?: string;
  verbose?: boolean;
}

const OWN_PID = `${process.pid}\n`;

/** `muster daemon`: the workers alone. */
export async function runDaemon({ interval, max, pidfile, verbose }: DaemonOptions = {}): Promise<number> {
  let written: string | undefined;
  try {
    return await supervise(async (supervisor) => {
      await supervisor.reserve("workers");
      await supervisor.prepare();
      if (pidfile) written = writePidfile(pidfile);
      const env = verbose ? { MUSTER_LOG_LEVEL: "debug" } : {};
      await supervisor.start(() => ({ entry: "workers", args: workerFlags({ interval, max }), env }));
      process.stdout.write("The dispatcher is running.\n");
    });
  } finally {
    // A later daemon may have taken the file over.
    if (written && readIfPresent(written) === OWN_PID) rmSync(written);
  }
}

export function workerFlags(values: Record<string, string | number | undefined>): string[] {
  return Object.entries(values).flatMap(([name, value]) => (value === undefined ? [] : [`--${name}`, String(value)]));
}

function writePidfile(path: string): string {
  try {
    writeAtomically(path, OWN_PID, 0o644);
    return path;
  } catch (error) {
    throw new Refusal("invalid", `Cannot write the pid file ${path}: ${messageOf(error)}`);
  }
}
