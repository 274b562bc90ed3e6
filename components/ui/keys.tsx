import type { ReactNode } from "react";
import { useHotkeys } from "react-hotkeys-hook";
import { isComposing } from "./form";

/** A bare key, that does nothing while the user types, holds it down, or has a dialog or a menu open. */
export function useKey(key: string, action: () => void, enabled = true): void {
  useHotkeys(key, () => action(), { enabled, useKey: true, preventDefault: true, ignoreEventWhen: isMeantOtherwise }, [
    action,
  ]);
}

function isMeantOtherwise(event: KeyboardEvent): boolean {
  const modified = event.ctrlKey || event.metaKey || event.altKey;
  return (
    modified || event.repeat || isComposing(event) || document.querySelector("[role=dialog], [role=menu]") !== null
  );
}

export function Key({ children }: { children: string }): ReactNode {
  return (
    <kbd
      aria-hidden
      className="rounded border border-current/30 px-1 font-sans text-[10px]/3.5 uppercase opacity-80 max-md:hidden"
    >
      {children}
    </kbd>
  );
}
