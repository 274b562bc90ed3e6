import { useEffect, useSyncExternalStore } from "react";
import type { CardDetails } from "@/components/data/queries";
import type { HandoffView } from "@/lib/model/views/history";

// The hash of the hand-off that is on screen, by card. The evidence sets it, and every decision reads it.
const pinned = new Map<string, string>();
const listeners = new Set<() => void>();

function pin(card: string, hash: string | undefined): void {
  if (hash === undefined) pinned.delete(card);
  else pinned.set(card, hash);
  for (const listener of listeners) listener();
}

function subscribe(listener: () => void): () => void {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

/** A hand-off that its checks refused is evidence, and never in force. */
export function handoffInForce({ handoffs }: CardDetails): HandoffView | undefined {
  return handoffs.findLast((handoff) => handoff.accepted);
}

export function shownHash(card: CardDetails): string | undefined {
  return pinned.get(card.task.id) ?? handoffInForce(card)?.hash;
}

interface Shown {
  shown: HandoffView | undefined;
  /** A different hand-off is in force now. */
  outdated: boolean;
  showNewest(): void;
}

export function useShown(card: CardDetails): Shown {
  const newest = handoffInForce(card);
  const hash = useSyncExternalStore(
    subscribe,
    () => shownHash(card),
    () => newest?.hash,
  );
  return {
    shown: card.handoffs.findLast((handoff) => handoff.accepted && handoff.hash === hash) ?? newest,
    outdated: hash !== newest?.hash,
    showNewest: () => pin(card.task.id, newest?.hash),
  };
}

/** Once the viewer has a hand-off to decide, keeps it on screen until they ask for a newer one or leave. */
export function usePinning(card: CardDetails, deciding: boolean): void {
  const { id } = card.task;
  const hash = handoffInForce(card)?.hash;
  useEffect(() => {
    if (deciding && !pinned.has(id)) pin(id, hash);
  }, [id, hash, deciding]);
  useEffect(() => () => pin(id, undefined), [id]);
}
