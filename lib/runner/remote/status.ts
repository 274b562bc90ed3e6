import type { Home } from "@/lib/platform/system/home";
import { isAlive } from "@/lib/platform/system/processes";
import { KeptReports } from "./kept-reports";
import { type LastWord, readLastWord } from "./last-word";
import { readLease, uptimeMs } from "./lease-file";
import { type RunnerSettings, readSettings } from "./settings";

export interface RunnerStatus
  extends Pick<RunnerSettings, "labels" | "slots" | "gates" | "lease_seconds" | "confine">,
    LastWord {
  url: string | null;
  host: string | null;
  state: "stopped" | "in contact" | "out of contact";
  pid: number | null;
  running: number;
  /** The lanes that the server has not refused. */
  lanes: string[];
  /** The cards whose reports wait on this host's disk. */
  kept_reports: string[];
}

/** Reads only the data folder, so that it answers while the server cannot be reached. */
export function statusOf(home: Home): RunnerStatus {
  const { server, labels, slots, gates, lease_seconds, confine, lanes } = readSettings(home);
  const recorded = readLease(home.runnerLease);
  const lease = recorded && isAlive(recorded.runner) ? recorded : null;
  const word = readLastWord(home);
  const refused = word.refused.filter(({ lane }) => Object.hasOwn(lanes, lane));
  return {
    url: server?.url ?? null,
    host: server?.host ?? null,
    state: !lease ? "stopped" : uptimeMs() < lease.sweep_at ? "in contact" : "out of contact",
    pid: lease?.runner.pid ?? null,
    running: lease?.markers.length ?? 0,
    ...{ labels, slots, gates, lease_seconds, confine },
    lanes: Object.keys(lanes)
      .filter((name) => !refused.some(({ lane }) => lane === name))
      .sort(),
    ...word,
    refused,
    unknown_gates: word.unknown_gates.filter((name) => Array.isArray(gates) && gates.includes(name)),
    kept_reports: server ? new KeptReports(home).all().map(({ card }) => card) : [],
  };
}
