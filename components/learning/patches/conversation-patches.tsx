import type { ReactNode } from "react";
import { useSeeded } from "@/components/data/operations";
import { Link } from "@/components/ui/link";
import { patchReviewPath } from "@/lib/model/views/patches";
import { LoadedPatch } from "./loaded-patch";
import { patchesOfConversation } from "./queries";
import { isOpen, PatchState } from "./state";

export function WaitingPatches({ conversation }: { conversation: string }): ReactNode {
  const { items } = useSeeded("patches.list", patchesOfConversation(conversation));
  const open = items.filter(isOpen).reverse();
  // A decision moves the next patch under the pointer. A new key makes its button wait a moment again.
  return open.map(({ id }) => <LoadedPatch key={`${id}:${items.length - open.length}`} id={id} />);
}

export function PatchLinks({ conversation }: { conversation: string }): ReactNode {
  const { items } = useSeeded("patches.list", patchesOfConversation(conversation));
  if (items.length === 0) return null;
  return (
    <section aria-label="Patches" className="flex flex-col gap-1.5 px-3">
      <h2 className="font-medium">Patches</h2>
      <ul className="flex flex-col gap-1.5 text-xs">
        {items.map(({ id, target, status }) => (
          <li key={id} className="flex items-center justify-between gap-2">
            <Link href={patchReviewPath(id)} className="link truncate py-1">
              {target}
            </Link>
            <PatchState of={status} />
          </li>
        ))}
      </ul>
    </section>
  );
}
