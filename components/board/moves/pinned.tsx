import { type ComponentProps, type ReactNode, useLayoutEffect, useRef } from "react";
import { useMoves } from "./store";

/** Keeps its place on the screen during a drag, whatever banner comes or goes above it. */
export function Pinned(props: ComponentProps<"div">): ReactNode {
  const element = useRef<HTMLDivElement>(null);
  const dragging = useMoves((state) => state.dragged.length > 0);
  useLayoutEffect(() => {
    const box = element.current;
    if (!dragging || !box) return;
    const { top, left, width, height } = box.getBoundingClientRect();
    box.style.cssText = `position: fixed; top: ${top}px; left: ${left}px; width: ${width}px; height: ${height}px`;
    return () => box.removeAttribute("style");
  }, [dragging]);
  return <div ref={element} {...props} />;
}
