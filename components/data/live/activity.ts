import { skipToken, useQuery } from "@tanstack/react-query";
import type { Output } from "@/lib/api/operations/types";

type Activity = Output<"runs.activity">;

export const ACTIVITY_KEY = ["runs.activity"];

/** What a live run last said and how long its log is, as the stream last told. */
export function useActivity(runId: number): Activity[number] | undefined {
  const select = (runs: Activity): Activity[number] | undefined => runs.find((run) => run.run_id === runId);
  return useQuery({ queryKey: ACTIVITY_KEY, queryFn: skipToken, select }).data;
}
