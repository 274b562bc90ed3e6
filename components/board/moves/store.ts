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
  /** By id, where the cards have gone that a held board still shows in their old places. */
  departed: ReadonlyMap<string, string>;
  /** Counts what the person has done to the board, which then catches up even under a moving pointer. */
  acts: number;
}

/** By then the stream has long brought the truth, or the page says that it is out of date. */
const CONFIRMED_MS = 10_000;

/** Outside React, so that selecting or lifting one card renders that card and not the board. */
export class MovesStore {
  state: MovesState = { selected: new Set(), dragged: [], guesses: new Map(), departed: new Map(), acts: 0 };
  /** What the board shows, in its order: nothing that is filtered out or folded away. */
  private cards: CardFace[] = [];
  private anchor: string | undefined;
  private readonly unconfirmed = new WeakSet<CardFace>();
  private readonly listeners = new Set<() => void>();

  readonly subscribe = (listener: () => void): (() => void) => {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  };

  set(change: Partial<MovesState>): void {
    this.state = { ...this.state, ...change };
    for (const listener of this.listeners) listener();
  }

  noteAct(): void {
    this.set({ acts: this.state.acts + 1 });
  }

  /** A selected card that is no longer shown is no longer selected, unless a move that may be taken back hides it. */
  show(cards: CardFace[]): void {
    this.cards = cards;
    const { selected, guesses } = this.state;
    if (selected.size === 0) return;
    const moving = [...guesses.values()].flatMap(({ after }) => (this.isUnconfirmed(after) ? after : []));
    this.set({ selected: new Set([...cards, ...moving].map(({ id }) => id).filter((id) => selected.has(id))) });
  }

  selectedCards(): CardFace[] {
    return this.cards.filter((card) => this.state.selected.has(card.id) && !this.isUnconfirmed(card));
  }

  toggle(card: CardFace, extend = false): void {
    const selected = new Set(this.state.selected);
    const column = this.columnOf(card);
    const ends = [column.indexOf(this.anchor ?? ""), column.indexOf(card.id)];
    if (extend && !ends.includes(-1)) {
      for (const id of column.slice(Math.min(...ends), Math.max(...ends) + 1)) selected.add(id);
    } else if (!selected.delete(card.id)) selected.add(card.id);
    this.anchor = card.id;
    this.set({ selected });
  }

  /** Without cards, all of them. */
  deselect(cards?: CardFace[]): void {
    const selected = new Set(cards ? this.state.selected : []);
    for (const { id } of cards ?? []) selected.delete(id);
    this.set({ selected });
  }

  /** The ids of the cards that are shown with this one's status. */
  columnOf(card: CardFace): string[] {
    return this.cards.filter(({ status }) => status === card.status).map(({ id }) => id);
  }

  /** Shows a move that the server has not yet made. The function that it returns takes that back. */
  guess(pairs: Guess[]): () => void {
    for (const { after } of pairs) this.unconfirmed.add(after);
    this.assume(pairs);
    return () => {
      this.forget(pairs);
      this.noteAct();
    };
  }

  /** Shows the cards as the server has answered, until the board hears of the change. */
  confirm(pairs: Guess[]): void {
    this.assume(pairs);
    setTimeout(() => this.forget(pairs), CONFIRMED_MS);
  }

  isUnconfirmed(card: CardFace): boolean {
    return this.unconfirmed.has(card);
  }

  private assume(pairs: Guess[]): void {
    const guesses = new Map(this.state.guesses);
    for (const pair of pairs) guesses.set(pair.before.id, pair);
    this.set({ guesses, acts: this.state.acts + 1 });
  }

  private forget(pairs: Guess[]): void {
    this.set({ guesses: new Map([...this.state.guesses].filter(([, pair]) => !pairs.includes(pair))) });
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
