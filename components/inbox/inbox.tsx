"use client";

import { Inbox as InboxIcon } from "lucide-react";
import type { ReactNode } from "react";
import { useSeeded } from "@/components/data/operations";
import { useBoards } from "@/components/data/session";
import { cardPath, reviewPath } from "@/components/shell/paths";
import { Age } from "@/components/ui/age";
import { Empty, Page, Rows } from "@/components/ui/layout";
import { Link } from "@/components/ui/link";
import { Badge, type Tone } from "@/components/ui/notice";
import { Pager } from "@/components/ui/pager";
import { firstLine } from "@/lib/model/format";
import type { AttentionKind, AttentionView } from "@/lib/model/views/people";
import type { Input } from "@/lib/operations/types";

const KINDS: Record<AttentionKind, [label: string, tone: Tone]> = {
  review: ["Review", "warn"],
  question: ["Question", "danger"],
  breaker: ["Gave up", "danger"],
  permission: ["Permission", "danger"],
  proposal: ["Proposal", "neutral"],
  watched: ["Finished", "ok"],
  assigned: ["To do", "neutral"],
  triage: ["Triage", "neutral"],
  unassigned: ["Unassigned", "neutral"],
  unroutable: ["No such lane", "danger"],
  orphaned: ["Stranded", "danger"],
  alert: ["Alert", "danger"],
};

export function Inbox({ page }: { page: Input<"attention.list"> }): ReactNode {
  const { items, total } = useSeeded("attention.list", page);
  const last = items.length === page.limit && total > items.length ? items.at(-1) : undefined;
  return (
    <Page
      title="Inbox"
      actions={
        total > 0 && <span className="text-muted">{total.toLocaleString("en")} waiting for you, oldest first</span>
      }
    >
      {items.length === 0 ? (
        <Empty icon={InboxIcon} title={total === 0 ? "Nothing needs you" : "That is all"}>
          Reviews, questions and stuck cards that you can move appear here, and leave once the card moves on.
        </Empty>
      ) : (
        <Rows>
          {items.map((item) => (
            <InboxRow key={item.id} item={item} />
          ))}
        </Rows>
      )}
      <Pager first={page.after ? "/inbox" : undefined} next={last && `/inbox?after=${last.id}`} />
    </Page>
  );
}

function InboxRow({ item }: { item: AttentionView }): ReactNode {
  const [label, tone] = KINDS[item.kind];
  const board = useBoards().find((candidate) => candidate.slug === item.board);
  return (
    <li>
      <Link
        href={pathOf(item)}
        className="grid min-h-13 grid-cols-[1fr_auto] items-center gap-x-3 gap-y-1 px-3.5 py-2 -outline-offset-2 hover:bg-sunken md:grid-cols-[6rem_1fr_auto]"
      >
        <span>
          <Badge tone={tone}>{label}</Badge>
        </span>
        <span className="min-w-0 max-md:order-last max-md:col-span-2">
          <span className="block truncate font-medium">
            <bdi>{item.title}</bdi>
          </span>
          {item.detail && (
            <span className="block truncate text-muted text-xs">
              <bdi>{firstLine(item.detail)}</bdi>
            </span>
          )}
        </span>
        <span className="flex gap-3 text-muted text-xs">
          <bdi className="max-w-32 truncate">{board?.name}</bdi>
          <Age of={item.created_at} />
        </span>
      </Link>
    </li>
  );
}

function pathOf({ kind, board, task_id: id }: AttentionView): string {
  if (board === null || id === null) return "/settings/lanes";
  return kind === "review" ? reviewPath(id) : cardPath({ board, id });
}
