import { setTimeout as sleep } from "node:timers/promises";
import { Refusal } from "@/lib/model/errors";
import { isAlive } from "@/lib/platform/system/processes";
import { DEFAULT_STOPPING, ProcessTree } from "@/lib/runner/process-tree";
import { type LeaseRecord, readLease, uptimeMs } from "./lease-file";

const LOOK_MS = 200;

/** Runs in a process of its own, and stops the workers of a runner that has been killed or has frozen. */
export async function keepWatch(leaseFile: string): Promise<void> {
  let lease = readLease(leaseFile);
  while (lease) {
    const isGone = !isAlive(lease.runner);
    lease = readLease(leaseFile) ?? lease;
    if (isGone || uptimeMs() >= lease.sweep_at) await sweep(lease);
    if (isGone) return;
    await sleep(LOOK_MS);
  }
}

/** Refuses a second runner on one data folder, and clears up after an earlier one. */
export async function succeedEarlierRunner(leaseFile: string): Promise<void> {
  const earlier = readLease(leaseFile);
  if (!earlier) return;
  if (isAlive(earlier.runner)) {
    throw new Refusal("conflict", `A runner is already using this data folder, as process ${earlier.runner.pid}.`);
  }
  // The earlier runner's watchdog is ended, since it would take a new gate of the same run for a leftover process.
  if (earlier.watchdog) await new ProcessTree(null).end(earlier.watchdog);
  await sweep(earlier);
}

async function sweep({ markers, grace_ms: graceMs }: LeaseRecord): Promise<void> {
  await Promise.all(markers.map((marker) => new ProcessTree(marker, { ...DEFAULT_STOPPING, graceMs }).sweep()));
}
