"use client";

import { Inbox as InboxIcon } from "lucide-react";
import { useRouter } from "next/navigation";
import { type ReactNode, useEffect, useRef, useState } from "react";
import { usePerform, useSeeded } from "@/components/data/operations";
import { showRefusal } from "@/components/ui/button";
import { Key, useKey } from "@/components/ui/keys";
import { Empty, Page, Rows } from "@/components/ui/layout";
import { Pager } from "@/components/ui/pager";
import type { Input } from "@/lib/api/operations/types";
import { Entry } from "./entry";
import { isClearable, isDismissable, keyOf, pathOf } from "./kinds";

export function Inbox({ page }: { page: Input<"attention.list"> }): ReactNode {
  const { items, total } = useSeeded("attention.list", page);
  const router = useRouter();
  const perform = usePerform();
  const list = useRef<HTMLDivElement>(null);
  const [chosen, setChosen] = useState({ key: items[0] && keyOf(items[0]), index: 0, open: true });
  // When the chosen entry leaves, the one that takes its place is next.
  const found = items.findIndex((item) => keyOf(item) === chosen.key);
  const index = found >= 0 ? found : Math.min(chosen.index, items.length - 1);
  const entry = items[index];
  const key = entry && keyOf(entry);

  useEffect(() => {
    if (key === chosen.key && (index === chosen.index || index < 0)) return;
    setChosen({ key, index: Math.max(index, 0), open: chosen.open || key !== chosen.key });
    const lostFocus = chosen.key !== undefined && key !== chosen.key && document.activeElement === document.body;
    if (lostFocus) toggles(list.current)[index]?.focus();
  }, [key, index, chosen]);

  function choose(at: number, open = true): void {
    const item = items[at];
    if (!item) return;
    setChosen({ key: keyOf(item), index: at, open });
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
    if (entry && isClearable(entry)) perform("attention.clear", { entry: entry.id }).catch(showRefusal);
    if (entry?.task_id && isDismissable(entry)) perform("attention.dismiss", { id: entry.task_id }).catch(showRefusal);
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
      {items.length === 0 ? (
        <Empty icon={InboxIcon} title={total === 0 ? "Nothing needs you" : "That is all"}>
          Reviews, questions, mentions and stuck cards that you can move appear here, and leave once the card moves on.
        </Empty>
      ) : (
        <div ref={list} className="flex flex-col gap-3">
          <Rows>
            {items.map((item, at) => (
              <Entry
                key={keyOf(item)}
                entry={item}
                open={at === index && chosen.open}
                onToggle={(open) => choose(at, open)}
              />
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
