import { type RefObject, useLayoutEffect, useRef } from "react";
import { isComposing } from "@/components/ui/form";

/** A key presses whichever control inside carries it as `data-card-key`, so it works only where that is offered. */
export function useCardKeys(): RefObject<HTMLElement | null> {
  const card = useRef<HTMLElement>(null);
  // Before the first paint: a lost M would turn the comment that follows it into shortcuts.
  useLayoutEffect(() => {
    const press = (event: KeyboardEvent): void => {
      if (event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey || event.repeat) return;
      if (isComposing(event) || !/^[a-z]$/.test(event.key)) return;
      if (event.target instanceof Element && event.target.closest("input, textarea, select")) return;
      const layers = document.querySelectorAll("[role=dialog], [role=menu]");
      if ([...layers].some((layer) => !layer.contains(card.current))) return;
      const control = card.current?.querySelector<HTMLElement>(`[data-card-key=${event.key}]`);
      if (!control) return;
      event.preventDefault();
      control.focus();
      control.click();
    };
    window.addEventListener("keydown", press);
    return () => window.removeEventListener("keydown", press);
  }, []);
  return card;
}
