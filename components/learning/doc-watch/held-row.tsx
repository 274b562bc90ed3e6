import clsx from "clsx";
import { type ReactNode, useEffect, useRef } from "react";
import { Link } from "@/components/ui/link";
import { Badge, type Tone } from "@/components/ui/notice";
import type { ChangeKind } from "@/lib/model/doc-watch";
import { cardPath } from "@/lib/model/paths";
import type { ChangeView } from "@/lib/model/views/doc-watch";
import { PageDiff } from "./page-diff";

const KINDS: Record<ChangeKind, [label: string, tone: Tone]> = {
  new: ["New", "ok"],
  changed: ["Changed", "accent"],
  removed: ["Removed", "danger"],
};

interface HeldRowProps {
  page: ChangeView;
  open: boolean;
  /** The reader has stepped here, so it takes the focus. */
  followed: boolean;
  /** Undefined for someone who may not decide. */
  selected?: boolean;
  onOpen(): void;
  onSelect(): void;
}

export function HeldRow({ page, open, followed, selected, onOpen, onSelect }: HeldRowProps): ReactNode {
  const button = useRef<HTMLButtonElement>(null);
  useEffect(() => {
    if (!open || !followed) return;
    button.current?.focus({ preventScroll: true });
    button.current?.closest("li")?.scrollIntoView({ block: "nearest" });
  }, [open, followed]);
  const [label, tone] = KINDS[page.kind];
  return (
    <li className="scroll-mt-4 scroll-mb-32">
      <div className={clsx("flex items-center", open ? "bg-sunken" : "hover:bg-hover")}>
        {selected !== undefined && (
          <label className="flex self-stretch items-center ps-3 pe-1">
            <span className="sr-only">Select {page.title}</span>
            <input type="checkbox" className="size-4 accent-action" checked={selected} onChange={onSelect} />
          </label>
        )}
        <button
          ref={button}
          type="button"
          aria-expanded={open}
          onClick={onOpen}
          className="-outline-offset-2 flex min-w-0 flex-1 items-center gap-2 px-3 py-2.5 text-start md:py-2"
        >
          <bdi className="truncate font-medium">{page.title}</bdi>
          <span className="min-w-0 flex-1 truncate text-muted text-xs max-md:invisible">
            {new URL(page.url).pathname}
          </span>
          <span className="flex rounded bg-surface">
            <Badge tone={tone}>{label}</Badge>
          </span>
        </button>
      </div>
      {open && (
        <>
          <p className="flex flex-wrap gap-x-3 border-t px-3 py-1.5 text-xs">
            <Link href={cardPath(page)} className="font-mono text-accent hover:underline">
              {page.id}
            </Link>
            <a href={page.url} target="_blank" rel="noreferrer" className="wrap-anywhere text-accent hover:underline">
              {page.url}
            </a>
            {page.assignee && <span className="text-muted">For {page.assignee}</span>}
          </p>
          <PageDiff card={page.id} />
        </>
      )}
    </li>
  );
}
