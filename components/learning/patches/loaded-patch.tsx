import type { ReactNode } from "react";
import { useOperation } from "@/components/data/operations";
import { Pending } from "@/components/ui/pending";
import { PatchDecisions } from "./decisions";
import { Patch } from "./patch";
import { isOpen } from "./state";
import { useFileWatch } from "./use-file-watch";

/** A patch that can be read and decided where it is mentioned. */
export function LoadedPatch({ id }: { id: number }): ReactNode {
  const query = useOperation("patches.show", { patch: id });
  const patch = query.data;
  useFileWatch("patches.show", patch !== undefined && isOpen(patch));
  if (!patch) return <Pending query={query} />;
  return (
    <div className="flex min-w-0 flex-col gap-1.5">
      <Patch patch={patch} actions={<PatchDecisions patch={patch} />} />
      {!patch.file_changed && patch.obstacle && <p className="wrap-anywhere text-muted text-xs">{patch.obstacle}</p>}
    </div>
  );
}
