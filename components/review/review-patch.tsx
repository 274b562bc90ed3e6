import type { ReactNode } from "react";
import { useOperation } from "@/components/data/operations";
import { PatchDecisions } from "@/components/learning/patches/decisions";
import { Origin } from "@/components/learning/patches/origin";
import { Patch } from "@/components/learning/patches/patch";
import { isOpen, whatApprovalWrites } from "@/components/learning/patches/state";
import { useFileWatch } from "@/components/learning/patches/use-file-watch";
import { Button } from "@/components/ui/button";
import { Pending } from "@/components/ui/pending";
import { Steady } from "@/components/ui/steady";
import type { PatchView } from "@/lib/model/views/patches";
import { Bar } from "./bar";

export function ReviewPatch({ id, moveOn }: { id: number; moveOn: () => void }): ReactNode {
  const query = useOperation("patches.show", { patch: id });
  const patch = query.data;
  useFileWatch("patches.show", patch !== undefined && isOpen(patch));
  if (!patch) {
    return (
      <div className="mx-auto w-full max-w-5xl p-8">
        <Pending query={query} />
      </div>
    );
  }
  return (
    <article className="flex min-h-0 min-w-0 flex-1 flex-col max-md:[&_[aria-label=Decision]_button]:flex-1">
      <div className="relative flex-1 overflow-y-auto">
        <div className="mx-auto flex max-w-5xl flex-col gap-4 p-4 md:p-6">
          <header>
            <h2 className="wrap-anywhere font-semibold text-lg/6 tracking-tight md:text-xl">
              A patch to <bdi>{patch.target}</bdi>
            </h2>
            <p className="mt-1">
              <Origin patch={patch} />
            </p>
          </header>
          <Patch patch={patch} />
        </div>
      </div>
      <Bar says={describe(patch)}>
        <Steady identity={patch.status}>
          <PatchDecisions patch={patch} onDecided={moveOn} />
          {!isOpen(patch) && <Button onClick={moveOn}>Next</Button>}
        </Steady>
      </Bar>
    </article>
  );
}

function describe(patch: PatchView): ReactNode {
  if (patch.obstacle) return <span className="text-warn">{patch.obstacle}</span>;
  if (patch.status === "applied") return `Reverting puts ${patch.target} back as it was.`;
  if (!isOpen(patch)) return "This patch no longer waits for a decision.";
  if (patch.task_id !== null) return "This patch is approved together with its card.";
  return `${whatApprovalWrites([patch])} It can be reverted.`;
}
