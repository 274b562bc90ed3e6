import type { Client } from "@/lib/api/operations/types";
import type { GatePolicy } from "@/lib/model/views/hosts";
import type { Clock } from "@/lib/platform/system/clock";
import type { Environment } from "@/lib/platform/system/environment";
import type { Home } from "@/lib/platform/system/home";
import type { Logger } from "@/lib/platform/system/logger";

/** What a runner is given by the process that it lives in. It reaches the board through these clients alone. */
export interface RunnerHost {
  client: Client;
  /** Speaks with a run's own token. */
  clientFor(token: string): Client;
  /** Where this host's workers reach the API. */
  apiUrl: string;
  /** Holds the `muster` that workers find on their PATH. */
  binFolder: string;
  home: Home;
  env: Environment;
  clock: Clock;
  log: Logger;
  /** The gates that its owner lets it run, if not all. */
  gates?(): GatePolicy;
  /** How processes are ended. */
  stopping?: Stopping;
}

export interface Stopping {
  /** From SIGTERM to SIGKILL. */
  graceMs: number;
  signal(pid: number, signal: NodeJS.Signals): void;
}
