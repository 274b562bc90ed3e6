"use client";

import { createContext, Fragment, type ReactNode, use, useCallback, useMemo, useSyncExternalStore } from "react";

/** The drafts that storage refused. They last as long as the page, which asks before it closes. */
const unstored = new Map<string, string>();
const listeners = new Set<() => void>();

const OwnerContext = createContext<string | null>(null);

/** If someone else signs in, in another tab, all below starts afresh, so that nothing typed passes to them. */
export function DraftsOf({ person, children }: { person: string; children: ReactNode }): ReactNode {
  return (
    <OwnerContext value={person}>
      <Fragment key={person}>{children}</Fragment>
    </OwnerContext>
  );
}

/** Where one draft is kept: in this browser, for the person who is signed in. */
export interface DraftPlace<Value> {
  read(): Value | undefined;
  /** Undefined removes the draft. */
  write(value: Value | undefined): void;
}

function useKey(name: string | false): string | null {
  const person = use(OwnerContext);
  return person === null || name === false ? null : `muster:drafts:${person}:${name}`;
}

/** With `false`, nothing is kept. */
export function useDraftPlace<Value>(name: string | false): DraftPlace<Value> {
  const key = useKey(name);
  return useMemo(() => ({ read: () => parse(load(key)), write: (value) => save(key, value) }), [key]);
}

/** State that outlasts navigation and reloads, and is shared by all who name it. A `Form` keeps its fields by itself. */
export function useDraft<Value>(name: string): [Value | undefined, DraftPlace<Value>] {
  const key = useKey(name);
  const json = useSyncExternalStore(
    subscribe,
    useCallback(() => load(key), [key]),
    () => null,
  );
  return [useMemo(() => parse<Value>(json), [json]), useDraftPlace<Value>(name)];
}

/** Whether there is such a draft. What holds one must stay within its person's reach. */
export function useHasDraft(name: string | false): boolean {
  const key = useKey(name);
  return useSyncExternalStore(
    subscribe,
    () => load(key) !== null,
    () => false,
  );
}

function subscribe(listener: () => void): () => void {
  listeners.add(listener);
  window.addEventListener("storage", listener);
  return () => {
    listeners.delete(listener);
    window.removeEventListener("storage", listener);
  };
}

function load(key: string | null): string | null {
  try {
    return key === null ? null : (unstored.get(key) ?? localStorage.getItem(key));
  } catch {
    return null;
  }
}

function parse<Value>(json: string | null): Value | undefined {
  return json === null ? undefined : JSON.parse(json);
}

function save(key: string | null, value: unknown): void {
  if (key === null) return;
  const json = JSON.stringify(value);
  unstored.delete(key);
  try {
    // An older version must not come back if the newer one does not fit.
    localStorage.removeItem(key);
    if (value !== undefined) localStorage.setItem(key, json);
  } catch {
    if (value !== undefined) unstored.set(key, json);
  }
  window.onbeforeunload = unstored.size > 0 ? (event) => event.preventDefault() : null;
  for (const listener of listeners) listener();
}
