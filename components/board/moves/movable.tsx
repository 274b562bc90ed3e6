import { useDraggable } from "@dnd-kit/core";
import clsx from "clsx";
import { Check } from "lucide-react";
import type { KeyboardEvent, MouseEvent, ReactNode } from "react";
import type { CardFace } from "@/lib/model/views/card";
import { useMoves, useMovesStore } from "./store";

/** Makes the card inside it something to drag and to select. Its link is what takes the keys. */
export function Movable({ card, children }: { card: CardFace; children: ReactNode }): ReactNode {
  const store = useMovesStore();
  const selected = useMoves((state) => state.selected.has(card.id));
  const selecting = useMoves((state) => state.selected.size > 0);
  const lifted = useMoves((state) => state.dragged.some(({ id }) => id === card.id));
  const unconfirmed = store.isUnconfirmed(card);
  const departure = useMoves((state) => state.departed.get(card.id));
  const note = unconfirmed ? "Not confirmed yet" : departure;
  // Nobody has seen what a card will be once its move is confirmed, so it cannot be moved on before.
  const { setNodeRef, listeners } = useDraggable({ id: card.id, data: { card }, disabled: unconfirmed });

  function handleKey(event: KeyboardEvent): void {
    if (!(event.target instanceof HTMLAnchorElement) || event.metaKey || event.ctrlKey || event.altKey) return;
    if (event.key.toLowerCase() === "x") store.toggle(card, event.shiftKey);
    else listeners?.onKeyDown?.(event);
  }

  function selectOnShift(event: MouseEvent): void {
    if (!event.shiftKey || !event.currentTarget.contains(event.target as Node)) return;
    event.preventDefault();
    event.stopPropagation();
    store.toggle(card, true);
  }

  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: it only hears events on their way up from the card's link.
    <div
      ref={setNodeRef}
      data-movable={card.id}
      aria-busy={unconfirmed}
      {...listeners}
      onKeyDown={handleKey}
      onClickCapture={selectOnShift}
      // The browser would drag the link itself, or open its menu at a long press.
      onDragStart={(event) => event.preventDefault()}
      onContextMenu={(event) => lifted && event.preventDefault()}
      className={clsx(
        "group/movable relative touch-manipulation rounded-md [-webkit-touch-callout:none]",
        selected && "outline-2 outline-accent -outline-offset-1",
        unconfirmed && !selected && "outline-dashed outline-1 outline-accent -outline-offset-1",
        (lifted || note) && "[&>a]:opacity-50",
      )}
    >
      {children}
      {note && (
        <span className="panel pointer-events-none absolute end-1.5 top-1.5 max-w-[calc(100%-0.75rem)] truncate rounded px-1.5 font-medium text-xs">
          {note}
        </span>
      )}
      <label
        className={clsx(
          "absolute -start-1.5 -top-1.5 z-1 grid size-6 cursor-pointer place-items-center",
          !selecting && "opacity-0 group-focus-within/movable:opacity-100 group-hover/movable:opacity-100",
        )}
      >
        <input
          type="checkbox"
          tabIndex={-1}
          aria-label={`Select ${card.id}`}
          checked={selected}
          onChange={() => store.toggle(card)}
          className="peer col-start-1 row-start-1 size-3.5 cursor-pointer appearance-none rounded border border-edge bg-surface checked:border-action checked:bg-action"
        />
        <Check className="pointer-events-none col-start-1 row-start-1 size-2.5 text-white opacity-0 peer-checked:opacity-100" />
      </label>
    </div>
  );
}
