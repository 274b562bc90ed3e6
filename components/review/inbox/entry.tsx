import clsx from "clsx";
import { ChevronDown } from "lucide-react";
import { type KeyboardEvent, type ReactNode, useRef } from "react";
import { useBoards } from "@/components/data/session";
import { Age } from "@/components/ui/age";
import { isComposing } from "@/components/ui/form";
import { Link } from "@/components/ui/link";
import { Badge } from "@/components/ui/notice";
import { Steady } from "@/components/ui/steady";
import { firstLine } from "@/lib/model/format";
import type { AttentionView } from "@/lib/model/views/people";
import { Actions } from "./actions";
import { KINDS, kindsOf, pathOf } from "./kinds";

interface EntryProps {
  entry: AttentionView;
  open: boolean;
  onToggle(open: boolean): void;
}

export function Entry({ entry, open, onToggle }: EntryProps): ReactNode {
  const board = useBoards().find((candidate) => candidate.slug === entry.board);
  const row = useRef<HTMLLIElement>(null);
  function leaveField(event: KeyboardEvent): void {
    const own = row.current?.contains(event.target as Node);
    if (own && event.key === "Escape" && !isComposing(event.nativeEvent)) onToggle(open);
  }
  return (
    <li ref={row} onKeyDown={leaveField} className={clsx(open && "shadow-[inset_2px_0_0_var(--accent)]")}>
      <div
        className={clsx(
          "relative grid min-h-13 grid-cols-[1fr_auto] items-center gap-x-3 gap-y-1 px-3.5 py-2.5 md:grid-cols-[6rem_1fr_auto]",
          !open && "hover:bg-sunken",
        )}
      >
        <span className="flex flex-wrap gap-1">
          {kindsOf(entry).map((kind) => (
            <Badge key={kind} tone={KINDS[kind][1]}>
              {KINDS[kind][0]}
            </Badge>
          ))}
        </span>
        <span className="flex min-w-0 flex-col items-start max-md:order-last max-md:col-span-2">
          {/* On a phone the whole of a closed row opens it, so that a tap does not leave the page by accident. */}
          <Link
            href={pathOf(entry)}
            dir="auto"
            className={clsx(
              "max-w-full py-0.5 font-medium hover:underline",
              open ? "wrap-anywhere relative z-1 line-clamp-3" : "truncate md:relative md:z-1",
            )}
          >
            {entry.title}
          </Link>
          {entry.detail && !open && (
            <bdi className="max-w-full truncate text-muted text-xs">{firstLine(entry.detail)}</bdi>
          )}
        </span>
        <span className="flex items-center gap-3 text-muted text-xs">
          <bdi className="max-w-28 truncate">{board?.name}</bdi>
          <Age of={entry.created_at} />
          <button
            type="button"
            data-toggle
            aria-expanded={open}
            aria-label={`Act on ${firstLine(entry.title, 100)}`}
            onClick={() => onToggle(!open)}
            className="grid size-6 scroll-my-32 place-items-center outline-none after:absolute after:inset-0 after:-outline-offset-2 after:outline-accent focus-visible:after:outline-2"
          >
            <ChevronDown className={clsx("size-4", open && "rotate-180")} />
          </button>
        </span>
      </div>
      {open && (
        <div data-actions className="flex flex-col gap-3 px-3.5 pt-0.5 pb-3.5 md:ps-[7.625rem]">
          <Steady identity={[entry, ...entry.also].map(({ id }) => id).join()}>
            <Actions entry={entry} />
          </Steady>
        </div>
      )}
    </li>
  );
}
