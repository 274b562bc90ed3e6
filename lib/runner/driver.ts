import type { Fault } from "@/lib/model/outcomes";
import type { Confinement } from "@/lib/model/views/confinement";
import type { AssignmentView, UsageReport } from "@/lib/model/views/runner";
import type { Child } from "./child";
import type { RunOutput } from "./output";
import type { ProcessTree } from "./process-tree";

/** What stays the same for all the turns of a run. */
export interface DriverSetting {
  /** The card's model, provider and effort already fall back to the lane's. */
  assignment: AssignmentView;
  workspace: string;
  /** Belongs to the worker's user, and is removed when the run ends. */
  runFolder: string;
  pluginsFolder: string;
  /** The environment that `spawn` gives a process. It holds no token. */
  env: Record<string, string>;
  confinement: Confinement;
  output: RunOutput;
  tree: ProcessTree;
  /** Starts a process of this run: in its workspace, as its lane's user, with these variables added. */
  spawn(program: string, args: string[], env?: Record<string, string>): Promise<Child>;
  /**
   * Answers by the lane's policy. If the policy is to ask, it waits for a person, and gives false if the run ends
   * first.
   */
  askPermission(action: { title: string; detail: string }): Promise<boolean>;
  /** Counts are added to the run's totals, so each is reported once. */
  reportUsage(usage: UsageReport): Promise<void>;
}

export interface Turn {
  number: number;
  /** For the worker's environment, as MUSTER_TOKEN. In an agent lane it cannot end or heartbeat the run. */
  token: string;
  /** The board's tools. This token can end the run, so it must reach no environment, argument or lasting file. */
  mcp: { url: string; token: string };
  /** All that a worker with no history needs: the card's context, with guidance and skills for an agent. */
  prompt: string;
  /** The card's skills that the prompt lacks, which an agent may have among its own. */
  missingSkills?: string[];
  /** The shorter message that replaces `prompt` for an agent that remembers an earlier turn of this run. */
  followUp: string | null;
  /** A conversation about this card from an earlier run or runner, to pick up if the agent still has it. */
  resumeSession: string | null;
  /** What is already recorded as the cost of that conversation. */
  resumeCostUsd: number;
}

export interface Failure {
  outcome: Fault;
  error: string;
  details?: Record<string, unknown>;
  /** For a rate limit, when the provider says that it resets. */
  retry_after_seconds?: number;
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
  /** Lets the worker leave in good order, within seconds, when the run is over. The sweep follows. */
  close?(): Promise<void>;
}
