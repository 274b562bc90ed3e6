// What processes cost, as Linux's /proc has it.
import { readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import type { Install } from "@/e2e/support/install";
import { processTable } from "@/lib/platform/system/processes";

const TICKS_A_SECOND = 100;
const QUIET = { share: 0.05, seconds: 3, tries: 100 };

/** The supervisor, the web process and the workers process. */
export function serverPids({ server }: Install): number[] {
  const family = processTable.all().filter(({ pid, parent }) => pid === server?.pid || parent === server?.pid);
  if (family.length === 0) throw new Error("The server is not running.");
  return family.map(({ pid }) => pid);
}

/** Of all their threads, and of the children that they have waited for. */
function cpuSeconds(pids: number[]): number {
  const ticks = pids.flatMap((pid) => {
    const stat = readFileSync(`/proc/${pid}/stat`, "latin1");
    return stat
      .slice(stat.lastIndexOf(")") + 2)
      .split(" ")
      .slice(11, 15);
  });
  return ticks.reduce((sum, count) => sum + Number(count), 0) / TICKS_A_SECOND;
}

/** Resident memory: `VmRSS` is the present amount, and `VmHWM` the most so far. Zero for a process that has gone. */
export function megabytes(pids: number[], field: "VmRSS" | "VmHWM"): number {
  const kibibytes = pids.map((pid) => {
    try {
      return Number(new RegExp(`${field}:\\s*(\\d+)`).exec(readFileSync(`/proc/${pid}/status`, "latin1"))?.[1] ?? 0);
    } catch {
      return 0;
    }
  });
  return (kibibytes.reduce((sum, amount) => sum + amount, 0) * 1024) / 1e6;
}

/** The share of one core that the server takes over the next seconds. */
export async function coreShare(muster: Install, seconds: number): Promise<number> {
  const pids = serverPids(muster);
  const [before, started] = [cpuSeconds(pids), performance.now()];
  await sleep(seconds * 1000);
  return (cpuSeconds(pids) - before) / ((performance.now() - started) / 1000);
}

/** Waits out what a server does after it starts, such as its first backup. */
export async function untilQuiet(muster: Install): Promise<void> {
  for (let tries = 0; tries < QUIET.tries; tries++) {
    if ((await coreShare(muster, QUIET.seconds)) < QUIET.share) return;
  }
  throw new Error(`The server was still busy after ${QUIET.tries * QUIET.seconds} s with nothing to do.`);
}
