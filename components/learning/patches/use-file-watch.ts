import { useEffect } from "react";
import { useData } from "@/components/data/provider";
import type { OperationName } from "@/lib/api/operations/types";

const RECHECK_MS = 5000;

/** An edit on disk writes no event, so only asking again finds that a patch no longer fits its file. */
export function useFileWatch(operation: OperationName, active: boolean): void {
  const { cache } = useData();
  useEffect(() => {
    if (!active) return;
    const timer = setInterval(() => {
      if (!document.hidden) void cache.invalidateQueries({ queryKey: [operation] }, { cancelRefetch: false });
    }, RECHECK_MS);
    return () => clearInterval(timer);
  }, [cache, operation, active]);
}
