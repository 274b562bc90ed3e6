import { useEffect, useMemo } from "react";
import type { CardFace } from "@/lib/model/views/card";
import type { StatusCounts } from "@/lib/model/views/fleet";
import { type Guess, useMoves, useMovesStore } from "./store";

interface Shown {
  cards: CardFace[];
  board: { counts: StatusCounts };
}

/** The board with the viewer's own moves already made. */
export function useShownSnapshot<Snapshot extends Shown>(snapshot: Snapshot): Snapshot {
  const store = useMovesStore();
  const guesses = useMoves((state) => state.guesses);
  const shown = useMemo(() => withGuesses(snapshot, guesses), [snapshot, guesses]);
  useEffect(() => store.show(shown.cards), [store, shown]);
  return shown;
}

function withGuesses<Snapshot extends Shown>(snapshot: Snapshot, guesses: ReadonlyMap<string, Guess>): Snapshot {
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
