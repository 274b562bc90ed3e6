import {
  type CardMove,
  type DropMove,
  describeRefusedDrop,
  dropMoves,
  isPlainMove,
  type PlainMove,
} from "@/lib/model/drops";
import type { Status } from "@/lib/model/statuses";
import type { CardFace } from "@/lib/model/views/card";
import type { Allowed } from "./allowed";

/** A column, or one lane's part of it. A lane of null is the unassigned cards'. */
export interface Target {
  status: Status;
  lane?: string | null;
}

interface Refused {
  kind: "refused";
  message: string;
  /** What stands in the way. */
  cards: string[];
}

export type Plan =
  | { kind: "stay" }
  | Refused
  | { kind: "plain"; cards: CardFace[]; moves: PlainMove[] }
  | { kind: "form"; card: CardFace; move: CardMove };

/** What dropping these cards would do. A card that the server has not yet answered for is left to the operation. */
export function planDrop(cards: CardFace[], target: Target, answers: Allowed[] = []): Plan {
  const byId = new Map(answers.map((answer) => [answer.id, answer]));
  const rerouted = (card: CardFace): boolean => target.lane !== undefined && target.lane !== card.assignee;
  const changing = cards.filter((card) => card.status !== target.status || rerouted(card));
  if (changing.length === 0) return { kind: "stay" };
  const moves = new Set<PlainMove>();
  for (const card of changing) {
    const answer = byId.get(card.id);
    const allowed = answer?.status === card.status ? answer : undefined;
    if (rerouted(card) && allowed?.moves.includes("reassign") === false) return refuse("You may not assign this card.");
    if (card.status === target.status) {
      if (allowed?.moves.includes("assign") !== false) continue;
      return refuse("A running card keeps its lane. Drop it in Ready to take it back.");
    }
    const move = chooseMove(card, target.status, allowed, changing.length > 1 || rerouted(card));
    if (typeof move !== "string") {
      return changing.length > 1 ? refuse(`${card.id} cannot go there. ${move.message}`, card.id, ...move.cards) : move;
    }
    if (!isPlainMove(move)) return { kind: "form", card, move };
    moves.add(move);
  }
  return { kind: "plain", cards: changing, moves: [...moves] };
}

function chooseMove(card: CardFace, to: Status, allowed: Allowed | undefined, plainOnly: boolean): DropMove | Refused {
  if (card.status === "archived") return refuse("An archived card stays archived.");
  const possible = dropMoves(card.status, to);
  if (possible.length === 0) return waitOf(card, to) ?? refuse(describeRefusedDrop(to));
  const fitting = possible.filter((move) => !plainOnly || isPlainMove(move));
  const [first] = fitting;
  if (!first) return refuse("Cards are started, handed in and approved one at a time, within their lane.");
  if (!allowed) return waitOf(card, to) ?? first;
  const refusal = allowed.refusals[first];
  if (!refusal) return first;
  const other = fitting.find((move) => allowed.moves.includes(move));
  return other ?? waitOf(card, to) ?? refuse(refusal.message, ...(refusal.cards ?? []));
}

/** Names the parent by its title, which says more on a board than the id in the server's refusal. */
function waitOf({ status, waiting_on }: CardFace, to: Status): Refused | undefined {
  if (!waiting_on || status !== "todo" || !["ready", "running", "review", "done"].includes(to)) return undefined;
  const { count, first } = waiting_on;
  return refuse(`It waits for “${first.title}”${count > 1 ? ` and ${count - 1} more` : ""}.`, first.id);
}

function refuse(message: string, ...cards: string[]): Refused {
  return { kind: "refused", message, cards };
}
