import { skipToken, useQuery } from "@tanstack/react-query";
import type { Output } from "@/lib/api/operations/types";
import type { CardFace } from "@/lib/model/views/card";

export type Activity = Output<"runs.activity">;

export const ACTIVITY_KEY = ["runs.activity"];

/** What a live run last said and how long its log is, as the stream last told. */
export function useActivity(runId: number): Activity[number] | undefined {
  const select = (runs: Activity): Activity[number] | undefined => runs.find((run) => run.run_id === runId);
  return useQuery({ queryKey: ACTIVITY_KEY, queryFn: skipToken, select }).data;
}

/** A face with its run's latest line and silence, neither of which is an event. */
export function useLiveFace(face: CardFace): CardFace {
  const live = useActivity(face.run?.id ?? 0);
  if (!face.run || !live) return face;
  return { ...face, run: { ...face.run, activity: live.line ?? face.run.activity, silent_since: live.silent_since } };
}
