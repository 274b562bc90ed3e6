import type { ReactNode } from "react";
import { useTimed } from "@/components/data/live/clock";
import { Badge } from "@/components/ui/notice";
import { formatAge } from "@/lib/model/format";
import type { Outcome } from "@/lib/model/outcomes";
import type { RunView } from "@/lib/model/views/history";
import { OUTCOME_LOOKS } from "./outcomes";

export function OutcomeBadge({ run }: { run: RunView }): ReactNode {
  const { label, tone } = OUTCOME_LOOKS[(run.outcome as Outcome | null) ?? "running"];
  return <Badge tone={tone}>{label}</Badge>;
}

export function Duration({ run }: { run: RunView }): ReactNode {
  const text = useTimed((now) => formatAge((run.ended_at ?? now) - run.started_at));
  return <span className="text-muted text-xs tabular-nums">{text}</span>;
}
