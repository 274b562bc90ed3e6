import type { ReactNode } from "react";
import { Badge, type Tone } from "@/components/ui/notice";
import { plural } from "@/lib/model/format";
import type { PatchBrief, PatchStatus, PatchView } from "@/lib/model/views/patches";

const STATES: Record<PatchStatus, [label: string, tone: Tone]> = {
  open: ["Proposed", "warn"],
  applying: ["Being written", "accent"],
  applied: ["Written", "ok"],
  reverting: ["Being reverted", "accent"],
  reverted: ["Reverted", "neutral"],
  declined: ["Declined", "neutral"],
  superseded: ["Replaced", "neutral"],
  dropped: ["Dropped", "neutral"],
};

export function PatchState({ of }: { of: PatchStatus }): ReactNode {
  const [label, tone] = STATES[of];
  return <Badge tone={tone}>{label}</Badge>;
}

export function isOpen({ status }: PatchBrief): boolean {
  return status === "open";
}

const NAMED_TARGETS = 3;

/** Empty if none of them is open. */
export function whatApprovalWrites(patches: PatchView[]): string {
  const targets = patches.filter(isOpen).map(({ target }) => target);
  if (targets.length === 0) return "";
  const rest = targets.splice(NAMED_TARGETS).length;
  if (rest > 0) targets.push(plural(rest, "other file"));
  return `Approving writes ${new Intl.ListFormat("en").format(targets)}.`;
}

/** Why an approval of these would be refused. */
export function obstacleAmong(patches: PatchView[]): string | null {
  return patches.find((patch) => isOpen(patch) && patch.obstacle !== null)?.obstacle ?? null;
}
