import type { ReactNode } from "react";
import { Button } from "@/components/ui/button";

interface OlderProps {
  rows?: { id: number }[];
  limit: number;
  before?: number;
  onPage(before?: number): void;
}

/** Pages one list of several on a page, and so leaves the URL alone. */
export function Older({ rows, limit, before, onPage }: OlderProps): ReactNode {
  const last = rows?.[limit - 1];
  if (!last && before === undefined) return null;
  return (
    <div className="flex justify-end gap-2">
      {before !== undefined && <Button onClick={() => onPage(undefined)}>Newest</Button>}
      {last && <Button onClick={() => onPage(last.id)}>Older</Button>}
    </div>
  );
}
