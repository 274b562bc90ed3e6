import { type UseQueryResult, useQuery } from "@tanstack/react-query";
import { useEffect } from "react";
import { useActivity } from "@/components/data/live/activity";
import { logTail } from "@/components/data/queries";
import { extendLog, type LogText } from "./log-text";

/** A run's log as it grows: its tail, or all after the offset `from`. Once the run is `over`, it is read to its end. */
export function useLog(runId: number, { over, from }: { over?: boolean; from?: number }): UseQueryResult<LogText> {
  const start =
    from === undefined ? undefined : { text: "", offset: from, next_offset: from, size: from, finished: false };
  const query = useQuery({
    queryKey: ["runs.log", start ? { run_id: runId, offset: from } : logTail(runId)],
    queryFn: ({ client, queryKey }): Promise<LogText> => extendLog(runId, client.getQueryData(queryKey) ?? start),
  });
  const { data: log, isFetching, isError, refetch } = query;
  const size = useActivity(runId)?.log_size ?? 0;
  const readUpTo = log && !log.finished && !isFetching && !isError ? log.next_offset : null;
  useEffect(() => {
    if (readUpTo !== null && (over || size > readUpTo)) void refetch();
  }, [readUpTo, over, size, refetch]);
  return query;
}
