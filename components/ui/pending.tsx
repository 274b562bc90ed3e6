import type { UseQueryResult } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { Button } from "./button";
import { Notice } from "./notice";

/** Stands in for a read that has no data: it is on its way, or it failed. */
export function Pending({ query }: { query: Pick<UseQueryResult, "error" | "refetch"> }): ReactNode {
  if (query.error) {
    return (
      <Notice tone="danger">
        <div className="flex items-center justify-between gap-3">
          {query.error.message}
          <Button onClick={() => query.refetch()}>Try again</Button>
        </div>
      </Notice>
    );
  }
  return (
    <div role="status" aria-label="Loading" className="flex flex-col gap-2 py-2 motion-safe:animate-pulse">
      <div className="h-3 w-2/3 rounded bg-hover" />
      <div className="h-3 w-full rounded bg-hover" />
      <div className="h-3 w-1/2 rounded bg-hover" />
    </div>
  );
}
