import type { Client } from "@/lib/api/operations/types";
import type { Secret } from "@/lib/model/secrets";
import type { GatePolicy } from "@/lib/model/views/hosts";
import type { Confiner } from "@/lib/platform/confinement";
import type { Clock } from "@/lib/platform/system/clock";
import type { Environment } from "@/lib/platform/system/environment";
import type { Home } from "@/lib/platform/system/home";
import type { Logger } from "@/lib/platform/system/logger";

/** What a runner is given by the process that it lives in. It reaches the board through these clients alone. */
export interface RunnerHost {
  client: Client;
  /** Makes a client that calls with a run's own token. */
  clientFor(token: string): Client;
  /** Where this host's workers reach the API. */
  apiUrl: string;
  /** The folder of the `muster` that workers find on their PATH. */
  binFolder: string;
  /** The CLI's entry file. The bundle's other entries lie beside it. */
  cliPath: string;
  confiner: Confiner;
  home: Home;
  env: Environment;
  clock: Clock;
  log: Logger;
  /** The gates that the host's owner lets it run. If omitted, it runs all. */
  gates?(): GatePolicy;
  /** The secrets of a host's own lanes, which the server does not know. */
  secrets?(): Secret[];
  /** How processes are ended. */
  stopping?: Stopping;
}

export interface Stopping {
  /** The time between SIGTERM and SIGKILL. */
  graceMs: number;
  signal(pid: number, signal: NodeJS.Signals): void;
}
