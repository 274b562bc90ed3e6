import { type Seen, stageOf } from "@/lib/model/seen";
import type { CardFace } from "@/lib/model/views/card";

/** What a change of these cards is about, by id: where each stands, and whose it is if that changes too. */
export function stagesOf(cards: CardFace[], assigning: boolean): Seen {
  return Object.fromEntries(
    cards.map((card) => [card.id, { ...stageOf(card), ...(assigning && { assignee: card.assignee }) }]),
  );
}

/** `seen`, but with each card's status as it was picked up, whatever a refusal has told since. */
export function fromTheirColumns(seen: Seen, cards: CardFace[]): Seen {
  return Object.fromEntries(cards.map(({ id, status }) => [id, { ...(seen[id] as Seen), status }]));
}

export function prioritiesOf(cards: CardFace[]): Seen {
  return Object.fromEntries(cards.map(({ id, priority }) => [id, { priority }]));
}

/** The same cards have the same draft, in whatever order they are shown. */
export function draftName(what: string, cards: CardFace[]): string {
  return `board:${what}:${cards.map(({ id }) => id).sort()}`;
}
