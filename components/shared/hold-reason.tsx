import type { ReactNode } from "react";
import { Markdown } from "@/components/ui/markdown";
import type { HoldView } from "@/lib/model/views/card";

/** A breaker's reason quotes a program's error, so only the others are Markdown. */
export function HoldReason({ hold: { kind, reason } }: { hold: Pick<HoldView, "kind" | "reason"> }): ReactNode {
  if (kind !== "breaker") return <Markdown text={reason} />;
  return (
    <div dir="auto" className="prose whitespace-pre-wrap">
      {reason}
    </div>
  );
}
