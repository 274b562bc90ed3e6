import { useDroppable } from "@dnd-kit/core";
import { useId, useLayoutEffect, useMemo } from "react";
import type { Status } from "@/lib/model/statuses";
import { useAllowed } from "./allowed";
import { planDrop, type Target } from "./plan";
import { useMoves } from "./store";

/** The class of what follows the pointer. */
export const IN_HAND = "in-hand";

export interface DropColumn {
  ref(element: HTMLElement | null): void;
  className: string;
}

export interface DropData {
  target: Target;
  /** A card may be dropped on any column, to be told why not. The keyboard skips those that would refuse. */
  refuses: boolean;
  /** It lies over the columns. */
  floating: boolean;
}

const columns = new WeakMap<Element, { id: string; data: DropData }>();

/** What the screen shows at a point now: no earlier measurement counts, nor a column that is covered or scrolled away. */
export function columnAt({ x, y }: { x: number; y: number }): { id: string; data: DropData } | undefined {
  const top = document.elementsFromPoint(x, y).find((element) => !element.closest(`.${IN_HAND}`));
  for (let element = top ?? null; element; element = element.parentElement) {
    const column = columns.get(element);
    if (column) return column;
  }
  return undefined;
}

export function useDropColumn(status: Status, lane?: string | null, floating = false): DropColumn {
  const dragged = useMoves((state) => state.dragged);
  const allowed = useAllowed(dragged);
  const plan = useMemo(() => planDrop(dragged, { status, lane }, allowed), [dragged, status, lane, allowed]);
  const refuses = plan.kind === "refused";
  const data: DropData = { target: { status, lane }, refuses, floating };
  const id = useId();
  const { node, setNodeRef, isOver } = useDroppable({ id, data });
  useLayoutEffect(() => {
    if (node.current) columns.set(node.current, { id, data });
  });
  const lit = isOver && plan.kind !== "stay" ? "ring-2 ring-accent ring-inset" : "";
  return { ref: setNodeRef, className: refuses ? "opacity-35" : lit };
}
