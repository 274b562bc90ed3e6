import { uptime } from "node:os";
import { readIfPresent, writeAtomically } from "@/lib/platform/system/files";
import type { ProcessIdentity } from "@/lib/platform/system/processes";

/** What it takes to stop a runner's workers without the runner. */
export interface LeaseRecord {
  runner: ProcessIdentity;
  watchdog: ProcessIdentity | null;
  /** On the clock of `uptimeMs`. */
  sweep_at: number;
  grace_ms: number;
  markers: string[];
}

/** The same for every process of a host. It runs on while the host sleeps, and setting the date does not move it. */
export function uptimeMs(): number {
  return uptime() * 1000;
}

export function readLease(path: string): LeaseRecord | null {
  const text = readIfPresent(path);
  return text === null ? null : (JSON.parse(text) as LeaseRecord);
}

export function writeLease(path: string, record: LeaseRecord): void {
  writeAtomically(path, JSON.stringify(record));
}
