import clsx from "clsx";
import { ChevronDown, ChevronLeft, ChevronRight } from "lucide-react";
import { type ReactNode, useMemo, useState } from "react";
import { useMe } from "@/components/data/session";
import { useBoardName } from "@/components/shared/board-name";
import { FaceHead } from "@/components/shared/face";
import { Button } from "@/components/ui/button";
import { Key } from "@/components/ui/keys";
import { Link } from "@/components/ui/link";
import { Badge } from "@/components/ui/notice";
import { Steady, useSteadyList } from "@/components/ui/steady";
import { firstLine, plural } from "@/lib/model/format";
import { reviewPath } from "@/lib/model/paths";
import { type PatchBrief, patchReviewPath } from "@/lib/model/views/patches";
import { Bulk, type QueueItem } from "./bulk";

/** A card's id, or the number of a patch that has no card. */
export type Subject = string | number;

const ENTRY =
  "flex h-full flex-col gap-0.5 rounded-md border border-transparent px-2 py-1.5 hover:bg-sunken aria-[current]:border-line aria-[current]:bg-surface aria-[current]:shadow-xs";

interface QueueProps {
  items: QueueItem[];
  patches: PatchBrief[];
  /** Of cards. */
  total: number;
  current: Subject;
  onDecided: (ids: string[]) => void;
  onStep: (by: 1 | -1) => void;
}

export function Queue({ items, patches, total: cards, current, onDecided, onStep }: QueueProps): ReactNode {
  const all = useMemo(() => [...items, ...patches], [items, patches]);
  const list = useSteadyList(all, ({ id }) => id);
  const total = cards + patches.length;
  const approves = useMe().permissions.includes("approve");
  // A tick belongs to the hand-off that was listed, so a newer one arrives unticked.
  const [ticked, setTicked] = useState<QueueItem[]>([]);
  const isTicked = (item: QueueItem): boolean => ticked.some(({ id, hash }) => id === item.id && hash === item.hash);
  const lowRisk = approves ? items.filter((item) => item.low_risk && !item.submitted_by_caller) : [];
  const chosen = lowRisk.filter(isTicked);
  // On a phone the list is folded away, and takes the whole page when it is asked for.
  const [unfolded, setUnfolded] = useState(false);
  const place = all.findIndex((item) => item.id === current);
  const folded = !unfolded && "max-md:hidden";
  return (
    <nav
      aria-label="Review queue"
      className={clsx(
        "flex shrink-0 flex-col bg-canvas md:w-64 md:border-e",
        unfolded ? "max-md:absolute max-md:inset-0 max-md:z-20" : "max-md:border-b",
        !unfolded && all.every((item) => item.id === current) && "max-md:hidden",
      )}
    >
      <div className="flex h-10 shrink-0 items-center px-2 md:hidden">
        <Button look="quiet" aria-expanded={unfolded} className="me-auto" onClick={() => setUnfolded(!unfolded)}>
          <span className="text-ink">
            {place < 0
              ? `${total.toLocaleString("en")} to review`
              : `${place + 1} of ${total.toLocaleString("en")} to review`}
          </span>
          <ChevronDown className={clsx(unfolded && "rotate-180")} />
        </Button>
        <Button
          look="quiet"
          className="w-11"
          aria-label="Previous card"
          disabled={place <= 0}
          onClick={() => onStep(-1)}
        >
          <ChevronLeft />
        </Button>
        <Button
          look="quiet"
          className="w-11"
          aria-label="Next card"
          disabled={place === all.length - 1}
          onClick={() => onStep(1)}
        >
          <ChevronRight />
        </Button>
      </div>
      <header className={clsx("flex items-center justify-between px-2 md:min-h-9 md:ps-4 md:pt-2", folded)}>
        <h1 className="font-semibold max-md:sr-only">
          Review <span className="font-normal text-muted">{total.toLocaleString("en")}</span>
        </h1>
        {lowRisk.length > 1 && (
          <Button look="quiet" onClick={() => setTicked(chosen.length > 0 ? [] : lowRisk)}>
            {chosen.length > 0 ? "Select none" : `Select ${lowRisk.length} low-risk`}
          </Button>
        )}
      </header>
      <ul {...list.props} className={clsx("relative flex flex-1 flex-col gap-1 overflow-auto p-2", folded)}>
        {list.rows.map(({ key, entry, gone }) => (
          <Steady key={key} identity={`${entry.id}:${entry.hash}`} gone={gone}>
            <li ref={entry.id === current ? reveal : undefined} className="relative shrink-0">
              <Link
                href={isCard(entry) ? reviewPath(entry.id) : patchReviewPath(entry.id)}
                onClick={() => setUnfolded(false)}
                aria-current={entry.id === current || undefined}
                className={ENTRY}
              >
                {isCard(entry) ? <CardEntry item={entry} /> : <PatchEntry patch={entry} />}
              </Link>
              {isCard(entry) && lowRisk.includes(entry) && (
                <label className="absolute end-0 bottom-0 flex p-3 md:p-2">
                  <input
                    type="checkbox"
                    aria-label={`Select ${entry.title}`}
                    checked={isTicked(entry)}
                    onChange={({ target }) =>
                      setTicked(target.checked ? [...chosen, entry] : chosen.filter((other) => other !== entry))
                    }
                    className="size-4 accent-action"
                  />
                </label>
              )}
            </li>
          </Steady>
        ))}
      </ul>
      <Bulk chosen={chosen} onDecided={onDecided} />
      {all.length > 1 && (
        <p aria-hidden className="flex items-center gap-1.5 px-4 py-2 text-muted text-xs max-md:hidden">
          <Key>j</Key> next <Key>k</Key> previous
        </p>
      )}
    </nav>
  );
}

function isCard(entry: QueueItem | PatchBrief): entry is QueueItem {
  return typeof entry.id === "string";
}

function CardEntry({ item }: { item: QueueItem }): ReactNode {
  return (
    <>
      <FaceHead card={item} />
      <span dir="auto" className="wrap-anywhere line-clamp-2 font-medium">
        {item.title}
      </span>
      <BoardName slug={item.board} />
      <span className="flex items-center gap-1.5 pe-5 text-muted text-xs">
        {item.landing?.state === "failed" && <Badge tone="danger">Could not land</Badge>}
        {item.holds_up > 0 && (
          <Badge tone="accent">
            Holds up {plural(item.holds_up, "card")}
            {item.may_hold_up_more && " or more"}
          </Badge>
        )}
        <span title={item.risks.join(". ")} className="truncate">
          {item.submitted_by_caller ? "Your own work" : (item.risks[0] ?? "Low-risk")}
        </span>
      </span>
    </>
  );
}

function PatchEntry({ patch: { id, target, board, reason } }: { patch: PatchBrief }): ReactNode {
  return (
    <>
      <span className="text-muted text-xs">Patch {id}</span>
      <bdi className="wrap-anywhere line-clamp-2 font-medium">{target}</bdi>
      <BoardName slug={board} />
      <span className="truncate text-muted text-xs">
        <bdi>{firstLine(reason)}</bdi>
      </span>
    </>
  );
}

function BoardName({ slug }: { slug: string }): ReactNode {
  const name = useBoardName(slug);
  return (
    name && (
      <span className="truncate text-muted text-xs">
        <bdi>{name}</bdi>
      </span>
    )
  );
}

function reveal(element: HTMLElement | null): void {
  element?.scrollIntoView({ block: "nearest", inline: "nearest" });
}
