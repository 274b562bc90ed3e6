"use client";

import type { ReactNode } from "react";
import { useSeeded } from "@/components/data/operations";
import { useBoards } from "@/components/data/session";
import { MEMORY_PAGE } from "@/components/learning/patches/queries";
import { FoldedRow } from "@/components/ui/folded-row";
import { Command, Rows, Section } from "@/components/ui/layout";
import { firstLine } from "@/lib/model/format";
import type { MemoryView } from "@/lib/model/views/patches";

export function Memory(): ReactNode {
  const { items, total } = useSeeded("memory.list", MEMORY_PAGE);
  const scopes = new Map<string, MemoryView[]>();
  for (const note of items) {
    const scope = JSON.stringify([note.board, note.tenant]);
    scopes.set(scope, [...(scopes.get(scope) ?? []), note]);
  }
  return (
    <Section title="Memory">
      {items.length === 0 && (
        <p className="text-muted">
          There is no note yet. An approved patch to <Command>memory:NAME</Command> makes one, which later workers of
          that board or tenant are given.
        </p>
      )}
      {[...scopes].map(([scope, notes]) => (
        <Scope key={scope} notes={notes} />
      ))}
      {total > MEMORY_PAGE.limit && (
        <p className="text-muted">
          These are the first {MEMORY_PAGE.limit} of {total.toLocaleString("en")} notes.
        </p>
      )}
    </Section>
  );
}

function Scope({ notes }: { notes: MemoryView[] }): ReactNode {
  const { board, tenant } = notes[0] ?? {};
  const boardName = useBoards().find(({ slug }) => slug === board)?.name ?? board;
  return (
    <>
      <h3 className="wrap-anywhere text-muted text-xs">
        <bdi>{boardName}</bdi> ·{" "}
        {tenant ? (
          <>
            only the tenant <bdi className="font-medium text-ink">{tenant}</bdi>
          </>
        ) : (
          "every worker"
        )}
      </h3>
      <Rows>
        {notes.map(({ name, text }) => (
          <FoldedRow
            key={name}
            summary={
              <>
                <bdi className="max-w-1/2 shrink-0 truncate font-medium">{name}</bdi>
                <bdi className="truncate text-muted text-xs group-open/row:hidden">{firstLine(text)}</bdi>
              </>
            }
          >
            {/* Not rendered as Markdown, which would hide some of what a worker reads. */}
            <p dir="auto" className="wrap-anywhere whitespace-pre-wrap rounded-md bg-sunken p-3 font-mono text-xs/4.5">
              {text}
            </p>
          </FoldedRow>
        ))}
      </Rows>
    </>
  );
}
