import { useEffect, useMemo } from "react";
import type { Snapshot } from "@/components/data/live/board-cache";
import { STATUS_LOOKS } from "@/components/ui/status";
import { type HoldProps, useHeld, useHold } from "@/components/ui/use-hold";
import type { CardFace } from "@/lib/model/views/card";
import { type Guess, useMoves, useMovesStore } from "./store";

export interface ShownBoard {
  /** As the server told it. */
  stored: Snapshot;
  /** With the viewer's own moves already made. */
  shown: Snapshot;
}

/**
 * The board to draw. Under a moving pointer or a finger, which `props` notice, only the viewer's own acts and a new `view`
 * change it. During a drag nothing does.
 */
export function useSteadyBoard(stored: Snapshot | undefined, view: string): { board?: ShownBoard; props: HoldProps } {
  const store = useMovesStore();
  const guesses = useMoves((state) => state.guesses);
  const acts = useMoves((state) => state.acts);
  const dragging = useMoves((state) => state.dragged.length > 0);
  const { props, hold } = useHold();
  const live = useMemo(() => stored && { stored, shown: withGuesses(stored, guesses) }, [stored, guesses]);
  const board = useHeld(useHeld(live, hold === "still" && live !== undefined, `${acts} ${view}`), dragging);
  useEffect(() => {
    const departed = board && live && board !== live ? departures(board.shown, live.shown) : new Map();
    if (departed.size > 0 || store.state.departed.size > 0) store.set({ departed });
  }, [store, board, live]);
  return { board, props };
}

/** Tells the selection which cards can be seen. */
export function useShownCards(cards: CardFace[] | undefined): void {
  const store = useMovesStore();
  useEffect(() => cards && store.show(cards), [store, cards]);
}

function departures(held: Snapshot, live: Snapshot): Map<string, string> {
  const faces = new Map(live.cards.map((card) => [card.id, card]));
  const departed = new Map<string, string>();
  for (const { id, status, assignee } of held.cards) {
    const now = faces.get(id);
    if (!now) departed.set(id, "No longer here");
    else if (now.status !== status) departed.set(id, `Now in ${STATUS_LOOKS[now.status].label}`);
    else if (now.assignee !== assignee) departed.set(id, now.assignee ? `Now with ${now.assignee}` : "Now unassigned");
  }
  return departed;
}

function withGuesses(snapshot: Snapshot, guesses: ReadonlyMap<string, Guess>): Snapshot {
  if (guesses.size === 0) return snapshot;
  const counts = { ...snapshot.board.counts };
  const arrivals: CardFace[] = [];
  const staying = snapshot.cards.flatMap((card) => {
    const guess = guesses.get(card.id);
    if (!guess || !isUnchanged(card, guess.before)) return card;
    const { after } = guess;
    if (after.status === card.status) return after;
    counts[card.status] = (counts[card.status] ?? 1) - 1;
    counts[after.status] = (counts[after.status] ?? 0) + 1;
    arrivals.push(after);
    return [];
  });
  return { ...snapshot, cards: [...arrivals, ...staying], board: { ...snapshot.board, counts } };
}

function isUnchanged(card: CardFace, before: CardFace): boolean {
  return (["status", "status_since", "assignee", "priority"] as const).every((key) => card[key] === before[key]);
}
