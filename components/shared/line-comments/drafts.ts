import { useMemo, useSyncExternalStore } from "react";

/** A line, with its text: a number alone means another line in another diff. */
export interface Place {
  path: string;
  line: number;
  side: "old" | "new";
  quote: string;
}

export interface Draft extends Place {
  body: string;
}

const listeners = new Set<() => void>();
const inMemory = new Map<string, string>();

function subscribe(listener: () => void): () => void {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

function load(card: string): string {
  try {
    return inMemory.get(card) ?? sessionStorage.getItem(`drafts:${card}`) ?? "[]";
  } catch {
    return "[]";
  }
}

/** Unsent line comments outlive a reload of their tab. */
export function saveDrafts(card: string, drafts: Draft[]): void {
  const json = JSON.stringify(drafts);
  inMemory.set(card, json);
  for (const listener of listeners) listener();
  try {
    sessionStorage.setItem(`drafts:${card}`, json);
  } catch {
    // Where storage is refused, they last as long as the page.
  }
}

export function readDrafts(card: string): Draft[] {
  return JSON.parse(load(card));
}

export function useDrafts(card: string): Draft[] {
  const json = useSyncExternalStore(
    subscribe,
    () => load(card),
    () => "[]",
  );
  return useMemo(() => JSON.parse(json), [json]);
}

export function isWritten(draft: Draft): boolean {
  return draft.body.trim() !== "";
}

export function samePlace(a: Place, b: Place): boolean {
  return a.line === b.line && a.path === b.path && a.side === b.side && a.quote === b.quote;
}

/** With null, removes the comment. */
export function setDraft(card: string, place: Place, body: string | null): void {
  const drafts = readDrafts(card);
  const at = drafts.findIndex((draft) => samePlace(draft, place));
  drafts.splice(at < 0 ? drafts.length : at, 1, ...(body === null ? [] : [{ ...place, body }]));
  saveDrafts(card, drafts);
}
