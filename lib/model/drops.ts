import type { Move } from "./moves";
import type { Status } from "./statuses";

/** How many cards one change may name. */
export const MOST_MOVED = 500;

/** These moves need no input but a reason, so they can be made on many cards at once. */
const PLAIN_MOVES = [
  "promote",
  "unblock",
  "reclaim",
  "reopen_review",
  "reopen",
  "shelve",
  "schedule",
  "block",
  "archive",
] as const satisfies Move[];
export type PlainMove = (typeof PLAIN_MOVES)[number];

/** These moves hand work in, decide on it or take it on, so they are made on one card at a time. */
export type CardMove = Extract<
  Move,
  "claim" | "complete" | "request_review" | "approve" | "request_changes" | "reject"
>;
export type DropMove = PlainMove | CardMove;

const TO_QUEUE: Partial<Record<Status, DropMove[]>> = {
  triage: ["promote"],
  todo: ["promote"],
  scheduled: ["unblock"],
  blocked: ["unblock"],
  running: ["reclaim"],
  review: ["request_changes", "reopen_review"],
  done: ["reopen"],
};

/**
 * The moves that dropping a card in a column can mean, by column and then by the card's status. The first allowed move
 * applies.
 */
const DROPS: Record<Status, Partial<Record<Status, DropMove[]>>> = {
  triage: { todo: ["shelve"], scheduled: ["shelve"], ready: ["shelve"] },
  todo: {},
  scheduled: { todo: ["schedule"], ready: ["schedule"], running: ["schedule"], blocked: ["schedule"] },
  ready: TO_QUEUE,
  running: { ready: ["claim"] },
  blocked: { ready: ["block"], running: ["block"], review: ["block"] },
  review: { ready: ["request_review"], running: ["request_review"] },
  done: { ready: ["complete"], running: ["complete"], review: ["approve"] },
  archived: {
    triage: ["archive"],
    todo: ["archive"],
    scheduled: ["archive"],
    ready: ["archive"],
    running: ["archive"],
    blocked: ["archive"],
    review: ["reject", "archive"],
    done: ["archive"],
  },
};

const WHAT_IT_TAKES: Record<Status, string> = {
  triage: "Triage takes cards from Todo, Scheduled and Ready.",
  todo: "Todo holds cards that wait for another card. Link this one to a parent, and it goes there by itself.",
  scheduled: "Scheduled takes cards from Todo, Ready, Running and Blocked.",
  ready: "An archived card stays archived.",
  running: "Only a card in Ready can be started.",
  blocked: "Blocked takes cards from Ready, Running and Review.",
  review: "Only a card in Ready or Running can be handed in for review.",
  done: "Only a card in Ready, Running or Review can be finished.",
  archived: "The card is archived already.",
};

export function dropMoves(from: Status, to: Status): DropMove[] {
  return DROPS[to][from] ?? [];
}

export function describeRefusedDrop(to: Status): string {
  return WHAT_IT_TAKES[to];
}

export function isPlainMove(move: DropMove): move is PlainMove {
  return (PLAIN_MOVES as readonly string[]).includes(move);
}
