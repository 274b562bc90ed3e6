import { useDroppable } from "@dnd-kit/core";
import { useId, useMemo } from "react";
import type { Status } from "@/lib/model/statuses";
import { useAllowed } from "./allowed";
import { planDrop, type Target } from "./plan";
import { useMoves } from "./store";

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

export function useDropColumn(status: Status, lane?: string | null, floating = false): DropColumn {
  const dragged = useMoves((state) => state.dragged);
  const allowed = useAllowed(dragged);
  const plan = useMemo(() => planDrop(dragged, { status, lane }, allowed), [dragged, status, lane, allowed]);
  const refuses = plan.kind === "refused";
  const data: DropData = { target: { status, lane }, refuses, floating };
  const { setNodeRef, isOver } = useDroppable({
    id: useId(),
    data,
  });
  const lit = isOver && plan.kind !== "stay" ? "ring-2 ring-accent ring-inset" : "";
  return { ref: setNodeRef, className: refuses ? "opacity-35" : lit };
}
