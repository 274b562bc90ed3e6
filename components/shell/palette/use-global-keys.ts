import { useEffect, useEffectEvent, useRef } from "react";
import { isComposing } from "@/components/ui/form";
import { dropStrayKeys } from "./stray-keys";

/** How long G waits for the key that follows it. */
const SEQUENCE_MS = 1500;

const TYPING = "input:not([type=checkbox], [type=radio]), textarea, select, [contenteditable=true]";
const MODIFIERS = ["Shift", "Control", "Alt", "AltGraph", "Meta"];

export interface GlobalKeys {
  togglePalette(): void;
  bare: Record<string, (() => void) | undefined>;
  afterG: Record<string, () => void>;
}

/** A page's own key wins over a bare one. The key after G is taken first, or G R would also act on a review. */
export function useGlobalKeys({ togglePalette, bare, afterG }: GlobalKeys): void {
  const waitingUntil = useRef(0);

  const beforePage = useEffectEvent((event: KeyboardEvent) => {
    if (isComposing(event) || MODIFIERS.includes(event.key)) return;
    const waiting = event.timeStamp < waitingUntil.current;
    waitingUntil.current = 0;
    if ((event.ctrlKey || event.metaKey) && !event.altKey && !event.shiftKey && keyOf(event) === "k") {
      event.preventDefault();
      togglePalette();
    } else if (waiting && isBare(event)) {
      event.preventDefault();
      event.stopPropagation();
      afterG[keyOf(event)]?.();
    }
  });

  const afterPage = useEffectEvent((event: KeyboardEvent) => {
    if (event.defaultPrevented || !isBare(event)) return;
    if (keyOf(event) === "g") waitingUntil.current = event.timeStamp + SEQUENCE_MS;
    const action = bare[keyOf(event)];
    if (!action) return;
    event.preventDefault();
    action();
  });

  useEffect(() => {
    const listening = new AbortController();
    const { signal } = listening;
    dropStrayKeys(TYPING, signal);
    window.addEventListener("keydown", (event) => beforePage(event), { capture: true, signal });
    window.addEventListener("keydown", (event) => afterPage(event), { signal });
    return () => listening.abort();
  }, []);
}

/** On a Korean or Russian layout, the key in a letter's place stands for it. Autofill sends events with no key. */
function keyOf({ key = "", code }: KeyboardEvent): string {
  return (/^\P{ASCII}$/u.test(key) && code.startsWith("Key") ? code.slice(3) : key).toLowerCase();
}

function isBare(event: KeyboardEvent): boolean {
  if (event.ctrlKey || event.metaKey || event.altKey || event.repeat || isComposing(event)) return false;
  const typing = event.target instanceof Element && event.target.closest(TYPING);
  return !typing && !document.querySelector("[role=dialog], [role=menu]");
}
