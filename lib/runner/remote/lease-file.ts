import { uptime } from "node:os";
import { readIfPresent, writeAtomically } from "@/lib/platform/system/files";
import type { ProcessIdentity } from "@/lib/platform/system/processes";

/** What the watchdog or a later runner needs in order to stop a runner's workers. */
export interface LeaseRecord {
  runner: ProcessIdentity;
  watchdog: ProcessIdentity | null;
  /** When the workers must be stopped, on the clock of `uptimeMs`. */
  sweep_at: number;
  grace_ms: number;
  markers: string[];
}

/**
 * A clock that all processes of a host share. It runs on while the host sleeps, and setting the date does not move it.
 */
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
