import type { GateResult, GateSpec } from "@/lib/model/checks";
import type { Fault } from "@/lib/model/outcomes";
import type { Context, WriteContext } from "@/lib/platform/context";
import type { Run } from "@/lib/platform/db";

/** Work that waits for a runner and is not a card: a job's firing or a conversation's turn. */
export interface Errand {
  id: string;
  board: string;
  /** Null for a script, which takes no slot. */
  lane: string | null;
}

/** The runner's part of a new run. */
export type ErrandClaim = Pick<Run, "runnerId" | "host" | "marker"> & { leaseSeconds: number };

/** What the runner needs to know about an errand, in place of a card's fields. */
interface ErrandBrief {
  /** Names the errand's scratch folder, which lasts from one run to the next. */
  id: string;
  title: string;
  workdir: string | null;
  /** The shell line, when there is no lane. */
  command: string | null;
  model: string | null;
  provider: string | null;
  effort: string | null;
  skills: string[];
  /** The page that shows the errand. */
  link: string;
}

interface ErrandTurn {
  /** All that a worker with no history needs. */
  prompt: string;
  /** The shorter message that replaces `prompt` for an agent that remembers its earlier turns. */
  followUp: string | null;
  resumeSession: string | null;
}

export interface ErrandResult {
  reply: string;
  gates: GateResult[];
  processes: { pid: number; birth: string; command: string }[];
}

/** What each kind of errand implements, so that one runner can serve errands and cards alike. */
export interface ErrandSubject {
  /** A bounded list of the errands that wait for a runner, oldest first. */
  waiting(ctx: Context): Promise<Errand[]>;
  start(ctx: WriteContext, errand: Errand, claim: ErrandClaim): Promise<Run>;
  /** Readies a waiting run for a further turn. False if there is no turn to take, in which case the run has ended. */
  resume?(ctx: WriteContext, run: Run): Promise<boolean>;
  brief(ctx: Context, run: Run): Promise<ErrandBrief>;
  beginTurn(ctx: WriteContext, run: Run): Promise<ErrandTurn>;
  gates(ctx: WriteContext, run: Run): Promise<GateSpec[]>;
  /** Ends the run, or says how it goes on. */
  settle(ctx: WriteContext, run: Run, result: ErrandResult): Promise<"turn" | "wait" | "end">;
  /** Tells the errand that its run failed. The run has ended already. */
  failed(ctx: WriteContext, run: Run, failure: { outcome: Fault; error: string }): Promise<void>;
}
