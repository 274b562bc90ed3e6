import { type Active, type Announcements, DndContext, type DragEndEvent, DragOverlay, type Over } from "@dnd-kit/core";
import { type ReactNode, useId, useState } from "react";
import { Badge } from "@/components/ui/notice";
import { STATUS_LOOKS } from "@/components/ui/status";
import { plural } from "@/lib/model/format";
import type { CardFace } from "@/lib/model/views/card";
import { BulkBar } from "./bulk-bar";
import { type DropData, IN_HAND } from "./drop-column";
import { useDropPoint } from "./drop-point";
import { DropTray } from "./drop-tray";
import { findTarget, useCardSensors } from "./sensors";
import { MovesContext, MovesStore, useMoves } from "./store";
import { useDrops } from "./use-drops";

const ANNOUNCEMENTS: Announcements = {
  onDragStart: ({ active }) => `Picked up ${active.id}. The arrows choose a column, Space drops it, Escape cancels.`,
  onDragOver: ({ over }) => (over ? `Over ${nameOf(over)}.` : undefined),
  onDragEnd: ({ over }) => (over ? `Dropped on ${nameOf(over)}.` : "Put back."),
  onDragCancel: () => "Put back.",
};

/** Drag and drop, selection and bulk changes, for the board inside it. */
export function BoardMoves({ board, children }: { board: string; children: ReactNode }): ReactNode {
  const [store] = useState(() => new MovesStore());
  const drops = useDrops(board, store);
  const droppedOn = useDropPoint();

  function lift(active: Active): void {
    const card: CardFace = active.data.current?.card;
    store.set({ dragged: store.state.selected.has(card.id) ? store.selectedCards() : [card] });
  }

  function release({ active, over, activatorEvent }: DragEndEvent): void {
    const { dragged } = store.state;
    // The pointer's column is read before the board is let go, and may move.
    const column =
      activatorEvent instanceof KeyboardEvent
        ? (over?.data.current as DropData | undefined)
        : droppedOn(activatorEvent);
    store.set({ dragged: [] });
    if (column)
      void drops.drop(
        dragged,
        column.target,
        dragged.find(({ id }) => id === active.id),
      );
  }

  return (
    <MovesContext value={store}>
      <DndContext
        id={useId()}
        sensors={useCardSensors()}
        collisionDetection={findTarget}
        accessibility={{ announcements: ANNOUNCEMENTS, restoreFocus: false }}
        onDragStart={({ active }) => lift(active)}
        onDragEnd={release}
        onDragCancel={() => store.set({ dragged: [] })}
      >
        {children}
        <InHand />
        <BulkBar drops={drops} />
      </DndContext>
      {drops.dialog}
    </MovesContext>
  );
}

function InHand(): ReactNode {
  const cards = useMoves((state) => state.dragged);
  const [first] = cards;
  return (
    <>
      <DragOverlay dropAnimation={null} zIndex={40} className={IN_HAND}>
        {first && (
          <div
            data-in-hand
            className="panel flex max-w-64 cursor-grabbing flex-col items-start gap-1 px-2.5 py-2 shadow-xl"
          >
            {cards.length > 1 && <Badge tone="accent">{plural(cards.length, "card")}</Badge>}
            <p dir="auto" className="wrap-anywhere line-clamp-2 font-medium leading-4.5">
              {first.title}
            </p>
          </div>
        )}
      </DragOverlay>
      {first && <DropTray />}
    </>
  );
}

function nameOf(over: Over): string {
  const { status, lane } = (over.data.current as DropData).target;
  return STATUS_LOOKS[status].label + (lane === undefined ? "" : `, ${lane ?? "unassigned"}`);
}
