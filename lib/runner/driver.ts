import type { Fault } from "@/lib/model/outcomes";
import type { AssignmentView } from "@/lib/model/views/runner";
import type { ProcessIdentity } from "@/lib/system/processes";
import type { RunOutput } from "./output";
import type { ProcessTree } from "./process-tree";

/** What stays the same for all the turns of a run. */
export interface DriverSetting {
  assignment: AssignmentView;
  workspace: string;
  env: Record<string, string>;
  output: RunOutput;
  tree: ProcessTree;
  onSpawn(worker: ProcessIdentity): void;
}

export interface Turn {
  number: number;
  token: string;
  context: string;
}

export interface Failure {
  outcome: Fault;
  error: string;
  details?: Record<string, unknown>;
}

/** A turn that did not fail has a reply. Whether the worker also reported is for the board to say. */
export type TurnEnd = { reply: string } | Failure;

/** Starts and talks to one run's worker. There is one kind for each kind of lane. */
export interface Driver {
  /** How long a worker that has reported gets to end its turn. */
  graceSeconds: number;
  runTurn(turn: Turn): Promise<TurnEnd>;
  /** Cuts the turn short, and leaves alone whatever the worker has started. */
  endTurn(): Promise<void>;
}
