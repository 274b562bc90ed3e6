import { constants } from "node:os";

/** Turns a command line into one that runs confined. A worker gets a session of its own, and dies with this process. */
export type Launcher = (command: string[], options?: { isWorker?: boolean }) => string[];

/** The host cannot enforce what a lane asks for. */
export class CannotConfine extends Error {}

/** How often to launch a command whose launcher failed. A file that Landlock was to allow may have just been deleted. */
export const LAUNCH_TRIES = 5;

const PARTIAL = /^landlock-run: partial enforcement.*\n/m;

/** Parts the launcher's own words from those of its command. With a `failure`, the command never ran. */
export function readLaunch(stderr: string): { stderr: string; failure: string | null } {
  const rest = stderr.replace(PARTIAL, "");
  return { stderr: rest, failure: /^(bwrap|landlock-run|nsenter|setpriv|sandbox-exec): .*/.exec(rest)?.[0] ?? null };
}

const FATAL_SIGNALS = ["SIGINT", "SIGABRT", "SIGKILL", "SIGSEGV", "SIGTERM"] as const;

/** Bubblewrap waits for its command, and tells of its death as a shell does: by 128 plus the signal's number. */
export function signalBehind(code: number | null): NodeJS.Signals | null {
  return FATAL_SIGNALS.find((name) => code === 128 + constants.signals[name]) ?? null;
}
