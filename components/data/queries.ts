// What the server's render and the browser must ask for in the same words, to meet in one cache entry.

import type { Input, OperationName, Output } from "@/lib/api/operations/types";
import type { RunView } from "@/lib/model/views/history";

export interface Seed {
  /** Every event up to this one is reflected in the entries. */
  cursor: number;
  entries: { key: [OperationName, unknown]; data: unknown }[];
}

export type CardDetails = Output<"cards.show">;

export const ALL_BOARDS = { archived: true };
export const COUNT_ONLY = { limit: 0 };

const LOG_TAIL_BYTES = 64 * 1024;

export function logTail(runId: number): Input<"runs.log"> {
  return { run_id: runId, offset: -LOG_TAIL_BYTES };
}

export function runToShow(runs: RunView[], asked?: number): RunView | undefined {
  return runs.find((run) => run.id === asked) ?? runs.at(-1);
}
