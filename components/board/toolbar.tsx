import clsx from "clsx";
import { List, ListFilter, Rows3, SquareKanban, Workflow } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useCan } from "@/components/data/session";
import { Button } from "@/components/ui/button";
import { buttonClass } from "@/components/ui/button-class";
import { useKey } from "@/components/ui/keys";
import { Link } from "@/components/ui/link";
import { isFiltered, type ViewSettings } from "@/lib/model/board-view";
import { boardPath } from "@/lib/model/paths";
import type { CardFace } from "@/lib/model/views/card";
import { Filters, PRESSED } from "./filters";
import { SavedViews } from "./saved-views";
import { changeView } from "./use-view";

interface ToolbarProps {
  board: string;
  view: ViewSettings;
  cards: CardFace[];
  /** How many cards pass the filter, in words. */
  summary: string;
}

export function Toolbar({ board, view, cards, summary }: ToolbarProps): ReactNode {
  const [filtersOpen, setFiltersOpen] = useState(isFiltered(view));
  const saves = useCan("account");
  useKey("v", () => changeView({ view: view.view ? undefined : "list" }));
  return (
    <div className="flex shrink-0 flex-wrap items-center gap-1.5 px-3 pb-2">
      <fieldset aria-label="Layout" className="flex gap-0.5 md:me-1.5 md:border-e md:pe-3">
        <Button
          look="quiet"
          aria-pressed={!view.view}
          className={PRESSED}
          onClick={() => changeView({ view: undefined })}
        >
          <SquareKanban /> <Label>Board</Label>
        </Button>
        <Button
          look="quiet"
          aria-pressed={!!view.view}
          className={PRESSED}
          onClick={() => changeView({ view: "list" })}
        >
          <List /> <Label>List</Label>
        </Button>
        <Link href={`${boardPath(board)}/graph`} className={buttonClass("quiet")}>
          <Workflow /> <Label>Graph</Label>
        </Link>
      </fieldset>
      <Button
        look="quiet"
        aria-expanded={filtersOpen}
        className="md:hidden"
        onClick={() => setFiltersOpen(!filtersOpen)}
      >
        <ListFilter className={clsx(isFiltered(view) && "text-accent")} /> Filter
      </Button>
      <search
        aria-label="Filters"
        className={clsx(
          "flex flex-wrap items-center gap-1.5 max-md:order-last max-md:w-full",
          !filtersOpen && "max-md:hidden",
        )}
      >
        <Filters view={view} cards={cards} />
        <span aria-live="polite" className="text-muted text-xs tabular-nums">
          {summary}
        </span>
      </search>
      <div className="ms-auto flex gap-0.5">
        <Button
          look="quiet"
          aria-pressed={!!view.group}
          className={PRESSED}
          onClick={() => changeView({ group: view.group ? undefined : "lane" })}
        >
          <Rows3 /> <Label>Group by lane</Label>
        </Button>
        {saves && <SavedViews board={board} view={view} />}
      </div>
    </div>
  );
}

function Label({ children }: { children: string }): ReactNode {
  return <span className="max-md:sr-only">{children}</span>;
}
