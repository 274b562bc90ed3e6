import type { ErasureView } from "@/lib/model/views/erase";

/** What a search has found so far. */
export class Findings {
  readonly cards = new Set<string>();
  readonly effects = new Set<string>();
  readonly remains = new Set<string>();
  readonly backups: string[] = [];
  private readonly places = new Map<string, { count: number; cards: Set<string> }>();

  add(place: string, cardId?: string | null): void {
    const found = this.places.get(place) ?? { count: 0, cards: new Set() };
    this.places.set(place, found);
    found.count += 1;
    if (!cardId) return;
    found.cards.add(cardId);
    this.cards.add(cardId);
  }

  toView(state: Pick<ErasureView, "erased" | "interrupted">): ErasureView {
    return {
      ...state,
      found: [...this.places].map(([place, { count, cards }]) => ({ place, count, cards: [...cards] })),
      effects: [...this.effects],
      backups: this.backups,
      remains: [...this.remains],
    };
  }
}
