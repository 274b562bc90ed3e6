"use client";

import { type ReactNode, useState } from "react";
import { useOperation } from "@/components/data/operations";
import { Age } from "@/components/ui/age";
import { Button } from "@/components/ui/button";
import { FoldedRow } from "@/components/ui/folded-row";
import { Command, Rows, Section } from "@/components/ui/layout";
import { Pending } from "@/components/ui/pending";
import { firstLine } from "@/lib/model/format";
import type { PatchBrief } from "@/lib/model/views/patches";
import { LoadedPatch } from "./loaded-patch";
import { Origin } from "./origin";
import { historyInput } from "./queries";
import { PatchState } from "./state";

export function PatchHistory(): ReactNode {
  const [before, setBefore] = useState<number>();
  const query = useOperation("patches.list", historyInput(before));
  const { items, next } = query.data ?? {};
  return (
    <Section title="Patches">
      {!items && <Pending query={query} />}
      {items?.length === 0 && (
        <p className="text-muted">
          No patch has been proposed. A worker proposes one with <Command>muster propose</Command>, and{" "}
          <Command>/learn</Command> in a conversation asks for one.
        </p>
      )}
      {items && items.length > 0 && (
        <Rows>
          {items.map((patch) => (
            <FoldedRow key={patch.id} summary={<Summary patch={patch} />}>
              <LoadedPatch id={patch.id} />
              <p>
                <Origin patch={patch} />
              </p>
            </FoldedRow>
          ))}
        </Rows>
      )}
      <div className="flex justify-end gap-2">
        {before !== undefined && <Button onClick={() => setBefore(undefined)}>Newest</Button>}
        {next && <Button onClick={() => setBefore(next)}>Older</Button>}
      </div>
    </Section>
  );
}

function Summary({ patch }: { patch: PatchBrief }): ReactNode {
  return (
    <>
      <span className="flex min-w-0 flex-1 flex-col items-start *:max-w-full *:truncate">
        <bdi className="font-medium">{patch.target}</bdi>
        <bdi className="text-muted text-xs">{firstLine(patch.reason)}</bdi>
      </span>
      <PatchState of={patch.status} />
      <Age of={patch.created_at} />
    </>
  );
}
