import clsx from "clsx";
import { SearchX } from "lucide-react";
import { type ReactNode, useMemo } from "react";
import { Button } from "@/components/ui/button";
import { Empty } from "@/components/ui/layout";
import { Pending } from "@/components/ui/pending";
import { isFiltered, type SnapshotInput, snapshotInput } from "@/lib/model/board-view";
import { plural } from "@/lib/model/format";
import type { CardFace } from "@/lib/model/views/card";
import type { BoardView } from "@/lib/model/views/fleet";
import { rowsOf } from "./cells";
import { Columns } from "./columns";
import { CardEditor } from "./editor";
import { EmptyBoard } from "./empty-board";
import { List } from "./list";
import { Pinned, type ShownBoard, useShownCards, useSteadyBoard } from "./moves";
import { Toolbar } from "./toolbar";
import { useCardKeys } from "./use-card-keys";
import { clearFilters, useSnapshot, useView } from "./use-view";

const NO_CARDS: CardFace[] = [];

/** A board's cards as its address asks for them, under the controls that change the address. */
export function Views({ board }: { board: BoardView }): ReactNode {
  const view = useView();
  const input = useMemo(() => snapshotInput(board.slug, view), [board.slug, view]);
  const query = useSnapshot(input);
  const { isPlaceholderData: loading } = query;
  const { board: steady, props } = useSteadyBoard(query.data, JSON.stringify([view, loading, query.isPending]));
  const snapshot = steady?.stored;
  const total = Object.values(snapshot?.board.counts ?? {}).reduce((sum, count) => sum + count, 0);
  const filtered = isFiltered(view);
  useShownCards(total === 0 ? NO_CARDS : undefined);
  useCardKeys();
  return (
    <CardEditor cards={query.data?.cards ?? NO_CARDS} frozen={board.archived}>
      {snapshot && total === 0 && !filtered && !loading ? (
        <EmptyBoard board={board} />
      ) : (
        <>
          <Toolbar
            board={board.slug}
            view={view}
            cards={snapshot?.cards ?? NO_CARDS}
            summary={filtered && snapshot && !loading ? summaryOf(total, snapshot.capped) : ""}
          />
          <Pinned
            {...props}
            aria-busy={loading}
            className={clsx(
              "flex min-h-0 flex-1 flex-col bg-canvas",
              loading && "opacity-60 transition-opacity delay-200",
            )}
          >
            {!snapshot && (
              <div className="p-4">
                <Pending query={query} />
              </div>
            )}
            {snapshot && total === 0 && <NoMatch />}
            {steady && total > 0 && <Cards {...steady} input={input} asList={view.view === "list"} />}
          </Pinned>
        </>
      )}
    </CardEditor>
  );
}

function Cards({ stored, shown, input, asList }: ShownBoard & { input: SnapshotInput; asList: boolean }): ReactNode {
  const rows = useMemo(() => rowsOf(shown, stored), [shown, stored]);
  const Layout = asList ? List : Columns;
  return <Layout input={input} rows={rows} counts={shown.board.counts} />;
}

function summaryOf(total: number, capped = false): string {
  return capped ? `At least ${plural(total, "card")}: add a word to see them all` : plural(total, "card");
}

function NoMatch(): ReactNode {
  return (
    <Empty icon={SearchX} title="No card matches" actions={<Button onClick={clearFilters}>Clear the filters</Button>}>
      Cards appear here as soon as they pass these filters.
    </Empty>
  );
}
