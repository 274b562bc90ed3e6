import type { Home } from "@/lib/system/home";
import { isAlive } from "@/lib/system/processes";
import { KeptReports } from "./kept-reports";
import { readLease, uptimeMs } from "./lease-file";
import { type RunnerSettings, readSettings } from "./settings";

export interface RunnerStatus extends Pick<RunnerSettings, "labels" | "slots" | "gates" | "lease_seconds"> {
  url: string | null;
  host: string | null;
  state: "stopped" | "in contact" | "out of contact";
  pid: number | null;
  running: number;
  lanes: string[];
  /** The cards whose reports wait on this host's disk. */
  kept_reports: string[];
}

/** Read from the data folder alone, so that it answers while the server does not. */
export function statusOf(home: Home): RunnerStatus {
  const { server, labels, slots, gates, lease_seconds, lanes } = readSettings(home);
  const recorded = readLease(home.runnerLease);
  const lease = recorded && isAlive(recorded.runner) ? recorded : null;
  return {
    url: server?.url ?? null,
    host: server?.host ?? null,
    state: !lease ? "stopped" : uptimeMs() < lease.sweep_at ? "in contact" : "out of contact",
    pid: lease?.runner.pid ?? null,
    running: lease?.markers.length ?? 0,
    ...{ labels, slots, gates, lease_seconds },
    lanes: Object.keys(lanes).sort(),
    kept_reports: server ? new KeptReports(home).all().map(({ card }) => card) : [],
  };
}
