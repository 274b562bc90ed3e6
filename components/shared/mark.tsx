import type { ReactNode } from "react";
import { Badge } from "@/components/ui/notice";

const MEANINGS: Record<string, string> = {
  unjudged: "No judge passed this hand-off, so approving it takes a person",
  overridden: "An admin passed the hand-off without its checks",
};

/** Says that a card got past with less than its checks ask for. */
export function Mark({ mark }: { mark?: string | null }): ReactNode {
  return (
    mark && (
      <span title={MEANINGS[mark]} className="flex">
        <Badge tone="warn">{mark}</Badge>
      </span>
    )
  );
}
