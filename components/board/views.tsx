import clsx from "clsx";
import { SearchX } from "lucide-react";
import { type ReactNode, useMemo } from "react";
import type { Snapshot } from "@/components/data/live/board-cache";
import { useCan, useMe } from "@/components/data/session";
import { Button } from "@/components/ui/button";
import { Empty } from "@/components/ui/layout";
import { Pending } from "@/components/ui/pending";
import { isFiltered, type SnapshotInput, snapshotInput } from "@/lib/model/board-view";
import { plural } from "@/lib/model/format";
import type { BoardView } from "@/lib/model/views/fleet";
import { EditorContext } from "./board-card";
import { rowsOf } from "./cells";
import { Columns } from "./columns";
import { EmptyBoard } from "./empty-board";
import { List } from "./list";
import { useShownSnapshot } from "./moves";
import { Toolbar } from "./toolbar";
import { useCardKeys } from "./use-card-keys";
import { clearFilters, useSnapshot, useView } from "./use-view";

/** A board's cards as its address asks for them, under the controls that change the address. */
export function Views({ board }: { board: BoardView }): ReactNode {
  const view = useView();
  const input = useMemo(() => snapshotInput(board.slug, view), [board.slug, view]);
  const query = useSnapshot(input);
  const { data: snapshot, isPlaceholderData: loading } = query;
  const total = Object.values(snapshot?.board.counts ?? {}).reduce((sum, count) => sum + count, 0);
  const filtered = isFiltered(view);
  if (snapshot && total === 0 && !filtered && !loading) return <EmptyBoard board={board} />;
  return (
    <>
      <Toolbar
        board={board.slug}
        view={view}
        cards={snapshot?.cards ?? []}
        summary={filtered && snapshot && !loading ? summaryOf(total, snapshot.capped) : ""}
      />
      <div
        aria-busy={loading}
        className={clsx("flex min-h-0 flex-1 flex-col", loading && "opacity-60 transition-opacity delay-200")}
      >
        {!snapshot && (
          <div className="p-4">
            <Pending query={query} />
          </div>
        )}
        {snapshot && total === 0 && <NoMatch />}
        {snapshot && total > 0 && <Cards snapshot={snapshot} input={input} asList={view.view === "list"} />}
      </div>
    </>
  );
}

function Cards({ snapshot, input, asList }: { snapshot: Snapshot; input: SnapshotInput; asList: boolean }): ReactNode {
  const shown = useShownSnapshot(snapshot);
  const rows = useMemo(() => rowsOf(shown, snapshot), [shown, snapshot]);
  const { name } = useMe();
  const routes = useCan("route");
  const tends = useCan("tend");
  const { archived } = snapshot.board;
  const editor = useMemo(() => (archived ? null : { name, routes, tends }), [archived, name, routes, tends]);
  useCardKeys();
  const Layout = asList ? List : Columns;
  return (
    <EditorContext value={editor}>
      <Layout input={input} rows={rows} counts={shown.board.counts} />
    </EditorContext>
  );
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
