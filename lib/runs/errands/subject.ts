import type { GateResult, GateSpec } from "@/lib/model/checks";
import type { Fault } from "@/lib/model/outcomes";
import type { Context, WriteContext } from "@/lib/platform/context";
import type { Run } from "@/lib/platform/db";

/** Work that is no card, and waits for a runner. */
export interface Errand {
  id: string;
  board: string;
  /** Null for a script, which takes no slot. */
  lane: string | null;
}

/** The runner's part of a new run. */
export type ErrandClaim = Pick<Run, "runnerId" | "host" | "marker"> & { leaseSeconds: number };

/** What a card would have told the runner. */
export interface ErrandBrief {
  /** Names its scratch folder, which lasts from one run to the next. */
  id: string;
  title: string;
  workdir: string | null;
  /** The shell line, when there is no lane. */
  command: string | null;
  model: string | null;
  provider: string | null;
  effort: string | null;
  skills: string[];
  /** The page that shows it. */
  link: string;
}

export interface ErrandTurn {
  /** All that a worker with no history needs. */
  prompt: string;
  /** What to say instead to one that remembers. */
  followUp: string | null;
  resumeSession: string | null;
}

export interface ErrandResult {
  reply: string;
  gates: GateResult[];
  processes: { pid: number; birth: string; command: string }[];
}

/** What one kind of errand tells the runner's operations, so that one runner serves it and cards alike. */
export interface ErrandSubject {
  /** Oldest first, and bounded. */
  waiting(ctx: Context): Promise<Errand[]>;
  start(ctx: WriteContext, errand: Errand, claim: ErrandClaim): Promise<Run>;
  /** Readies a run that was waiting for a further turn. False if it has none, and has ended. */
  resume?(ctx: WriteContext, run: Run): Promise<boolean>;
  brief(ctx: Context, run: Run): Promise<ErrandBrief>;
  beginTurn(ctx: WriteContext, run: Run): Promise<ErrandTurn>;
  gates(ctx: WriteContext, run: Run): Promise<GateSpec[]>;
  /** Ends the run, or says how it goes on. */
  settle(ctx: WriteContext, run: Run, result: ErrandResult): Promise<"turn" | "wait" | "end">;
  /** The run has ended already. */
  failed(ctx: WriteContext, run: Run, failure: { outcome: Fault; error: string }): Promise<void>;
}
