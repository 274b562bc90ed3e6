import type { ReactNode } from "react";
import { Badge } from "@/components/ui/notice";
import { labelFlag } from "@/lib/model/manifest";
import type { ManifestFlag } from "@/lib/model/views/manifest";

export function FlagBadge({ flag }: { flag: ManifestFlag }): ReactNode {
  return <Badge tone={flag.kind === "dead_clock" ? "danger" : "warn"}>{labelFlag(flag)}</Badge>;
}
