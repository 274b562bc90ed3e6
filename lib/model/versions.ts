// What was edited away, or hidden, is kept as history, and is no longer for everyone who reads the board.
import { type Actor, can } from "./access";

/** Stands in for the title of a hidden card, where another card or a notice refers to it. */
export const HIDDEN_TITLE = "A hidden card";

/** No run is given an earlier version, whoever it acts for: it would pass the text on to a model. */
export function seesEarlierVersion(actor: Actor, author: string | null | undefined): boolean {
  if (actor.kind !== "person" && actor.kind !== "owner") return false;
  return can(actor, "administer") || actor.name === author;
}

/** Pairs each of a card's hand-offs, oldest first, with its last amendment, or with itself if it has none. */
export function withAmendments<Handoff extends { kind: string }>(handoffs: Handoff[]): [Handoff, Handoff][] {
  return handoffs.map((handoff, place) => {
    let last = place;
    while (handoffs[last + 1]?.kind === "amendment") last += 1;
    return [handoff, handoffs[last] ?? handoff];
  });
}
