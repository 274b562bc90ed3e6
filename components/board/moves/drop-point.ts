import { useEffect, useRef } from "react";
import { columnAt, type DropData } from "./drop-column";

/** The tray may appear under the finger that lifts a card, and letting go there is no choice. */
const LEAST_CARRY_PX = 24;

/**
 * Tells, from the event that began a drag, the column on which the pointer was let go. The library's own answer is a render
 * behind a quick hand.
 */
export function useDropPoint(): (start: Event) => DropData | undefined {
  const end = useRef<Event>(undefined);
  useEffect(() => {
    const controller = new AbortController();
    const note = (event: Event): void => {
      end.current = event;
    };
    for (const type of ["mouseup", "touchend"])
      window.addEventListener(type, note, { capture: true, signal: controller.signal });
    return () => controller.abort();
  }, []);
  return (start) => {
    const [from, to] = [pointOf(start), pointOf(end.current)];
    if (!from || !to) return undefined;
    const column = columnAt(to)?.data;
    return column?.floating && Math.hypot(to.x - from.x, to.y - from.y) < LEAST_CARRY_PX ? undefined : column;
  };
}

function pointOf(event: Event | undefined): { x: number; y: number } | undefined {
  const point = event instanceof MouseEvent ? event : (event as TouchEvent | undefined)?.changedTouches[0];
  return point && { x: point.clientX, y: point.clientY };
}
