"use client";

import {
  createContext,
  Fragment,
  type FragmentInstance,
  type ReactNode,
  type RefObject,
  use,
  useLayoutEffect,
  useMemo,
  useRef,
} from "react";
import { type HeldRow, heldRows } from "./held-rows";
import { watchPlace } from "./pushes";
import { useArmed, useInteractive } from "./use-armed";
import { type HoldProps, useHold } from "./use-hold";

/** Whether the buttons inside ignore every press. */
export const SettlingContext = createContext(false);

interface SteadyProps {
  identity: string | undefined;
  /** An entry that has left its list, and only keeps its place: it is dimmed, and only its fields still work. */
  gone?: boolean;
  children: ReactNode;
}

/**
 * The controls inside ignore a press for a moment after `identity` changes, since it was meant for what was there. They
 * ignore the pointer, too, for a moment after the page has pushed them elsewhere. It adds no element of its own.
 */
export function Steady({ identity, gone = false, children }: SteadyProps): ReactNode {
  // What came with the page took nothing's place.
  const armed = useArmed(identity, !useInteractive());
  const outer = useSettling();
  const content = useRef<FragmentInstance>(null);
  useOnElements(content, watchPlace);
  useOnElements(content, gone ? markGone : armed ? undefined : markSettling);
  return (
    <SettlingContext value={outer || gone || !armed}>
      {/* biome-ignore lint/complexity/noUselessFragments: its ref reaches the elements inside. */}
      <Fragment ref={content}>{children}</Fragment>
    </SettlingContext>
  );
}

export function useSettling(): boolean {
  return use(SettlingContext);
}

interface SteadyList<Entry> {
  /** Spread these on the element round the list. */
  props: HoldProps;
  /** Render each in `<Steady key={key} identity={…} gone={gone}>`. The list is empty only when this is. */
  rows: HeldRow<Entry>[];
}

/**
 * A live list, which keeps its order and its members while a pointer moves over it, a finger is on it, or it is typed in.
 * It catches up when the pointer rests or leaves, and as soon as a write of the person's own has gone through.
 */
export function useSteadyList<Entry>(
  entries: readonly Entry[],
  keyOf: (entry: Entry) => string | number,
): SteadyList<Entry> {
  const { props, hold } = useHold();
  const shown = useRef<HeldRow<Entry>[]>([]);
  // biome-ignore lint/correctness/useExhaustiveDependencies: an entry's key does not depend on who asks.
  const rows = useMemo(() => {
    const live = entries.map((entry) => ({ key: keyOf(entry), entry, gone: false }));
    return heldRows(shown.current, live, hold);
  }, [entries, hold]);
  useLayoutEffect(() => {
    shown.current = rows;
  }, [rows]);
  return { props, rows };
}

type Treatment = (element: HTMLElement) => () => void;

/** Treats each outermost element of a fragment, now and as they come, until the treatment changes. */
function useOnElements(content: RefObject<FragmentInstance | null>, treat: Treatment | undefined): void {
  useLayoutEffect(() => {
    const fragment = content.current;
    if (!fragment || !treat) return;
    const undo = new Map<Element, () => void>();
    const observer: ResizeObserver = {
      observe(element) {
        // A dialog or a menu lies over the page, and does not move with what opened it.
        const inPlace = element instanceof HTMLElement && element.parentElement !== document.body;
        if (inPlace && !undo.has(element)) undo.set(element, treat(element));
      },
      unobserve(element) {
        undo.get(element)?.();
        undo.delete(element);
      },
      disconnect() {
        for (const element of undo.keys()) observer.unobserve(element);
      },
    };
    fragment.observeUsing(observer);
    return () => {
      fragment.unobserveUsing(observer);
      observer.disconnect();
    };
  }, [content, treat]);
}

function markSettling(element: HTMLElement): () => void {
  element.toggleAttribute("data-settling", true);
  return () => element.removeAttribute("data-settling");
}

function markGone(element: HTMLElement): () => void {
  element.toggleAttribute("data-gone", true);
  // The style sheet stops the pointer. This stops the keyboard.
  element.addEventListener("click", swallow, true);
  return () => {
    element.removeAttribute("data-gone");
    element.removeEventListener("click", swallow, true);
  };
}

function swallow(event: Event): void {
  event.preventDefault();
  event.stopPropagation();
}
