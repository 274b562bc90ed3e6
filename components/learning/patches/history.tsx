"use client";

import { type ReactNode, useState } from "react";
import { useOperation } from "@/components/data/operations";
import { Age } from "@/components/ui/age";
import { Button } from "@/components/ui/button";
import { FoldedRow } from "@/components/ui/folded-row";
import { Command, Rows, Section } from "@/components/ui/layout";
import { Pending } from "@/components/ui/pending";
import { Steady, useSteadyList } from "@/components/ui/steady";
import { firstLine } from "@/lib/model/format";
import type { PatchBrief } from "@/lib/model/views/patches";
import { LoadedPatch } from "./loaded-patch";
import { Origin } from "./origin";
import { historyInput } from "./queries";
import { PatchState } from "./state";

const NONE: PatchBrief[] = [];

export function PatchHistory(): ReactNode {
  const [before, setBefore] = useState<number>();
  const query = useOperation("patches.list", historyInput(before));
  const { items, next } = query.data ?? {};
  const { props, rows } = useSteadyList(items ?? NONE, ({ id }) => id);
  return (
    <Section title="Patches">
      {!items && <Pending query={query} />}
      {items?.length === 0 && (
        <p className="text-muted">
          No patch has been proposed. A worker proposes one with <Command>muster propose</Command>, and{" "}
          <Command>/learn</Command> in a conversation asks for one.
        </p>
      )}
      {items && rows.length > 0 && (
        <Rows {...props}>
          {rows.map(({ key, entry: patch, gone }) => (
            <Steady key={key} identity={String(key)} gone={gone}>
              <FoldedRow summary={<Summary patch={patch} />}>
                <LoadedPatch id={patch.id} />
                <p>
                  <Origin patch={patch} />
                </p>
              </FoldedRow>
            </Steady>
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
