import { execFileSync } from "node:child_process";
import { closeSync, existsSync, openSync, readdirSync, readFileSync } from "node:fs";
import { devNull } from "node:os";
import { sha256 } from "./random";
import { isShortage } from "./shortage";

/** Set in the environment of every process of a run, to a value that is the run's alone. */
export const MARKER_VARIABLE = "MUSTER_RUN_MARKER";

/**
 * The same mark as a number. Linux hands the limit on file locks down to every descendant and never enforces it, so it
 * still marks a daemon that has cleared or overwritten its environment.
 */
export function lockLimitOf(marker: string): string {
  return String(2 ** 48 + Number.parseInt(sha256(marker).slice(0, 12), 16));
}

/** A pid alone can be reused, but not together with the time at which its process started. */
export interface ProcessIdentity {
  pid: number;
  birth: string | null;
}

export interface ProcessInfo extends ProcessIdentity {
  birth: string;
  parent: number;
  group: number;
}

interface ProcessTable {
  all(): ProcessInfo[];
  one(pid: number): ProcessInfo | null;
  marker(pid: number): string | null;
  lockLimit(pid: number): string | null;
  command(pid: number): string;
}

const MARKER_ENTRY = new RegExp(`(?:^|[\\0 ])${MARKER_VARIABLE}=([\\w-]+)`);

let reserve: number | undefined;

/** Keeps one descriptor back, so that processes can be found and stopped when all others are in use. */
function withReserve<Value>(read: () => Value): Value {
  try {
    reserve ??= openSync(devNull, "r");
    return read();
  } catch (error) {
    if (!isShortage(error)) throw error;
    if (reserve !== undefined) closeSync(reserve);
    reserve = undefined;
    return read();
  }
}

function readOrNull(path: string): string | null {
  try {
    return withReserve(() => readFileSync(path, "latin1"));
  } catch (error) {
    // Not being able to look must never pass for a process's death.
    if (isShortage(error)) throw error;
    // The process has gone, or is another user's.
    return null;
  }
}

let bootId: string | undefined;

const procTable: ProcessTable = {
  all: () =>
    withReserve(() => readdirSync("/proc")).flatMap(
      (name) => (/^\d+$/.test(name) && procTable.one(Number(name))) || [],
    ),
  one(pid) {
    const stat = readOrNull(`/proc/${pid}/stat`);
    if (stat === null) return null;
    // The command's name comes in brackets, and may itself hold spaces and brackets.
    const fields = stat.slice(stat.lastIndexOf(")") + 2).split(" ");
    if (fields[0] === "Z" || fields[0] === "X") return null;
    bootId ??= readOrNull("/proc/sys/kernel/random/boot_id")?.trim() ?? "";
    return { pid, parent: Number(fields[1]), group: Number(fields[2]), birth: `${bootId}/${fields[19]}` };
  },
  command: (pid) =>
    Buffer.from(readOrNull(`/proc/${pid}/cmdline`) ?? "", "latin1")
      .toString()
      .replaceAll("\0", " ")
      .trim(),
  marker: (pid) => readOrNull(`/proc/${pid}/environ`)?.match(MARKER_ENTRY)?.[1] ?? null,
  lockLimit: (pid) => readOrNull(`/proc/${pid}/limits`)?.match(/^Max file locks +(\d+)/m)?.[1] ?? null,
};

function ps(...args: string[]): string {
  try {
    const env = { LC_ALL: "C", TZ: "UTC" } as unknown as NodeJS.ProcessEnv;
    return execFileSync("/bin/ps", args, { encoding: "utf8", env, maxBuffer: 2 ** 26, stdio: "pipe" });
  } catch (error) {
    // Exit code 1 is how ps says that no process matched.
    if ((error as { status?: number }).status === 1) return "";
    throw error;
  }
}

function psRows(...selection: string[]): ProcessInfo[] {
  const lines = ps(...selection, "-o", "pid=,ppid=,pgid=,stat=,lstart=").split("\n");
  return lines.flatMap((line) => {
    const [pid, parent, group, state, ...started] = line.trim().split(/\s+/);
    if (!state || state.startsWith("Z")) return [];
    return { pid: Number(pid), parent: Number(parent), group: Number(group), birth: started.join(" ") };
  });
}

/** For systems without /proc, such as macOS. */
export const psTable: ProcessTable = {
  all: () => psRows("-A"),
  one: (pid) => psRows("-p", String(pid))[0] ?? null,
  command: (pid) => ps("-ww", "-p", String(pid), "-o", "command=").trim(),
  marker: (pid) => ps("eww", "-p", String(pid), "-o", "command=").match(MARKER_ENTRY)?.[1] ?? null,
  lockLimit: () => null,
};

export const processTable: ProcessTable = existsSync("/proc/self/stat") ? procTable : psTable;

export function identify(pid: number): ProcessIdentity {
  return { pid, birth: processTable.one(pid)?.birth ?? null };
}

export function isAlive({ pid, birth }: ProcessIdentity): boolean {
  return birth !== null && processTable.one(pid)?.birth === birth;
}

/**
 * Looks for a run's marker in this process's ancestors, so that a worker cannot hide by clearing its own environment.
 */
export function descendsFromWorker(): boolean {
  for (let pid = process.ppid; pid > 1; pid = processTable.one(pid)?.parent ?? 0) {
    if (processTable.marker(pid) !== null) return true;
  }
  return false;
}
