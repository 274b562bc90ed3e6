"use client";

import { Inbox as InboxIcon } from "lucide-react";
import { useRouter } from "next/navigation";
import { type ReactNode, useEffect, useMemo, useRef, useState } from "react";
import { usePerform, useSeeded } from "@/components/data/operations";
import { showRefusal } from "@/components/ui/button";
import { Key, useKey } from "@/components/ui/keys";
import { Empty, Page, Rows } from "@/components/ui/layout";
import { Pager } from "@/components/ui/pager";
import { Steady, useSteadyList } from "@/components/ui/steady";
import { useArmed } from "@/components/ui/use-armed";
import type { Input } from "@/lib/api/operations/types";
import type { AttentionView } from "@/lib/model/views/people";
import { Entry } from "./entry";
import { dismissalOf, isClearable, keyOf, pathOf } from "./kinds";
import { useUnsent } from "./replies";

interface Choice {
  /** As it was last listed. */
  entry: AttentionView | undefined;
  index: number;
  open: boolean;
  /** The key of the last entry that was chosen only because another left. A key press may have been meant for that other. */
  successor?: string;
}

export function Inbox({ page }: { page: Input<"attention.list"> }): ReactNode {
  const { items, total } = useSeeded("attention.list", page);
  const router = useRouter();
  const perform = usePerform();
  const list = useRef<HTMLDivElement>(null);
  const [chosen, setChosen] = useState<Choice>({ entry: items[0], index: 0, open: true });
  const chosenKey = chosen.entry && keyOf(chosen.entry);
  const unsent = useUnsent(chosenKey ?? "");
  // An entry with typed text stays until that is sent or discarded, even if someone else has dealt with its card.
  const overtaken =
    (unsent.answer || unsent.reply) && !items.some((item) => keyOf(item) === chosenKey) ? chosen.entry : undefined;
  const listed = useMemo(
    () => (overtaken ? items.toSpliced(chosen.index, 0, overtaken) : items),
    [items, overtaken, chosen.index],
  );
  const { props, rows } = useSteadyList(listed, keyOf);
  // When the chosen entry leaves, the one that takes its place is next.
  const found = rows.findIndex((row) => row.key === chosenKey);
  const index = found >= 0 ? found : Math.min(chosen.index, rows.length - 1);
  const { entry, gone } = rows[index] ?? {};
  const key = entry && keyOf(entry);
  const armed = useArmed(chosen.successor, true) && key === chosenKey;

  useEffect(() => {
    if (entry === chosen.entry && (index === chosen.index || index < 0)) return;
    const moved = key !== chosenKey;
    setChosen({
      entry,
      index: Math.max(index, 0),
      open: chosen.open || moved,
      successor: moved ? key : chosen.successor,
    });
    const lostFocus = chosenKey !== undefined && moved && document.activeElement === document.body;
    if (lostFocus) toggles(list.current)[index]?.focus();
  }, [entry, key, index, chosen, chosenKey]);

  function choose(at: number, open = true): void {
    const row = rows[at];
    if (!row) return;
    setChosen({ ...chosen, entry: row.entry, index: at, open });
    toggles(list.current)[at]?.focus();
  }
  function act(): void {
    const panel = list.current?.querySelector("[data-actions]");
    (panel?.querySelector<HTMLElement>("textarea, select") ?? panel?.querySelector<HTMLElement>("button, a"))?.focus();
  }
  useKey("j", () => choose(index + 1));
  useKey("k", () => choose(index - 1));
  useKey("a", act);
  useKey("o", () => entry && router.push(pathOf(entry)));
  useKey("e", () => {
    if (!entry || gone || !armed) return;
    const dismissal = dismissalOf(entry);
    if (isClearable(entry)) perform("attention.clear", { entry: entry.id }).catch(showRefusal);
    if (dismissal) perform("attention.dismiss", dismissal).catch(showRefusal);
  });

  const last = items.length === page.limit && total > items.length ? items.at(-1) : undefined;
  return (
    <Page
      title="Inbox"
      actions={
        <span role="status" className="text-muted">
          {total > 0 && `${total.toLocaleString("en")} waiting for you, oldest first`}
        </span>
      }
    >
      {rows.length === 0 ? (
        <Empty icon={InboxIcon} title={total === 0 ? "Nothing needs you" : "That is all"}>
          Reviews, questions, mentions and stuck cards that you can move appear here, and leave once the card moves on.
        </Empty>
      ) : (
        <div ref={list} {...props} className="flex flex-col gap-3">
          <Rows>
            {rows.map((row, at) => (
              <Steady key={row.key} identity={String(row.key)} gone={row.gone}>
                <Entry entry={row.entry} open={at === index && chosen.open} onToggle={(open) => choose(at, open)} />
              </Steady>
            ))}
          </Rows>
          <p className="flex items-center justify-center gap-1.5 text-muted text-xs max-md:hidden" aria-hidden>
            <Key>j</Key> <Key>k</Key> move · <Key>a</Key> act · <Key>o</Key> open · <Key>e</Key> dismiss
          </p>
        </div>
      )}
      <Pager first={page.after ? "/inbox" : undefined} next={last && `/inbox?after=${last.id}`} />
    </Page>
  );
}

function toggles(list: HTMLElement | null): HTMLElement[] {
  return [...(list?.querySelectorAll<HTMLElement>("[data-toggle]") ?? [])];
}
