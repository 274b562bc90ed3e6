import { createContext, useSyncExternalStore } from "react";
import { useProvided } from "@/components/data/provider";
import type { CardFace } from "@/lib/model/views/card";

export interface Guess {
  /** The card as the board had it. Once the board has it otherwise, the guess is out of date. */
  before: CardFace;
  after: CardFace;
}

export interface MovesState {
  selected: ReadonlySet<string>;
  /** The cards in the hand. */
  dragged: CardFace[];
  guesses: ReadonlyMap<string, Guess>;
}

/** Outside React, so that selecting or lifting one card renders that card and not the board. */
export class MovesStore {
  state: MovesState = { selected: new Set(), dragged: [], guesses: new Map() };
  /** What the board shows, in its order. */
  cards: CardFace[] = [];
  private anchor: string | undefined;
  private readonly listeners = new Set<() => void>();

  readonly subscribe = (listener: () => void): (() => void) => {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  };

  set(change: Partial<MovesState>): void {
    this.state = { ...this.state, ...change };
    for (const listener of this.listeners) listener();
  }

  /** A selected card that has left the board, or the filter, is no longer acted on. */
  show(cards: CardFace[]): void {
    this.cards = cards;
    if (this.state.selected.size === 0) return;
    this.set({ selected: new Set(this.selectedCards().map((card) => card.id)) });
  }

  selectedCards(): CardFace[] {
    return this.cards.filter((card) => this.state.selected.has(card.id));
  }

  toggle(card: CardFace, extend = false): void {
    const selected = new Set(this.state.selected);
    const column = this.cards.filter(({ status }) => status === card.status).map(({ id }) => id);
    const ends = [column.indexOf(this.anchor ?? ""), column.indexOf(card.id)];
    if (extend && !ends.includes(-1)) {
      for (const id of column.slice(Math.min(...ends), Math.max(...ends) + 1)) selected.add(id);
    } else if (!selected.delete(card.id)) selected.add(card.id);
    this.anchor = card.id;
    this.set({ selected });
  }

  clearSelection(): void {
    this.set({ selected: new Set() });
  }

  /** Shows the cards as given until the board hears of the change. The function that it returns takes that back. */
  guess(pairs: Guess[]): () => void {
    const guesses = new Map(this.state.guesses);
    for (const pair of pairs) guesses.set(pair.before.id, pair);
    this.set({ guesses });
    return () => this.set({ guesses: new Map([...this.state.guesses].filter(([, pair]) => !pairs.includes(pair))) });
  }
}

export const MovesContext = createContext<MovesStore | null>(null);

export function useMovesStore(): MovesStore {
  return useProvided(MovesContext);
}

export function useMoves<Value>(select: (state: MovesState) => Value): Value {
  const store = useMovesStore();
  const read = (): Value => select(store.state);
  return useSyncExternalStore(store.subscribe, read, read);
}
