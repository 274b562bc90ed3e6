import { type Permission, rolesWith } from "@/lib/model/access";
import {
  type CardMove,
  DROP_PERMISSIONS,
  type DropMove,
  describeRefusedDrop,
  dropMoves,
  isPlainMove,
  type PlainMove,
} from "@/lib/model/drops";
import type { Status } from "@/lib/model/statuses";
import type { CardFace } from "@/lib/model/views/card";

/** A column, or one lane's part of it. A lane of null is the unassigned cards'. */
export interface Target {
  status: Status;
  lane?: string | null;
}

export interface Viewer {
  name: string;
  permissions: readonly Permission[];
}

export interface Refused {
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

/** What dropping these cards would do, as far as their faces tell. The operation has the last word. */
export function planDrop(cards: CardFace[], target: Target, viewer: Viewer): Plan {
  const rerouted = (card: CardFace): boolean => target.lane !== undefined && target.lane !== card.assignee;
  const changing = cards.filter((card) => card.status !== target.status || rerouted(card));
  if (changing.length === 0) return { kind: "stay" };
  const moves = new Set<PlainMove>();
  for (const card of changing) {
    if (rerouted(card) && !viewer.permissions.includes("route")) return refuse("Only an orchestrator assigns cards.");
    if (card.status === target.status) {
      if (card.status === "running") return refuse("A running card keeps its lane. Drop it in Ready to take it back.");
      continue;
    }
    const move = chooseMove(card, target.status, viewer, changing.length > 1 || rerouted(card));
    if (typeof move !== "string") {
      return changing.length > 1 ? refuse(`${card.id} cannot go there. ${move.message}`, card.id, ...move.cards) : move;
    }
    if (!isPlainMove(move)) return { kind: "form", card, move };
    moves.add(move);
  }
  return { kind: "plain", cards: changing, moves: [...moves] };
}

function chooseMove(card: CardFace, to: Status, viewer: Viewer, plainOnly: boolean): DropMove | Refused {
  if (card.status === "archived") return refuse("An archived card stays archived.");
  if (card.reference && to !== "archived") return refuse("A reference card is read, and never worked.");
  if (card.waiting_on && ["ready", "running", "review", "done"].includes(to) && card.status === "todo") {
    const { count, first } = card.waiting_on;
    return refuse(`It waits for “${first.title}”${count > 1 ? ` and ${count - 1} more` : ""}.`, first.id);
  }
  const possible = dropMoves(card.status, to);
  if (possible.length === 0) return refuse(describeRefusedDrop(to));
  const fitting = possible.filter((move) => !plainOnly || isPlainMove(move));
  const [first] = fitting;
  if (!first) return refuse("Cards are started, handed in and approved one at a time, within their lane.");
  const allowed = fitting.find((move) => needs(move, card, viewer).some((need) => viewer.permissions.includes(need)));
  return allowed ?? refuse(`That takes the role ${rolesWith(needs(first, card, viewer)).join(" or ")}.`);
}

function needs(move: DropMove, card: CardFace, viewer: Viewer): Permission[] {
  if (card.hold?.clearer === "reviewer" && move !== "archive") return ["review"];
  const own = card.created_by === viewer.name || card.assignee === viewer.name;
  const reviewers = move !== "unblock" && (move !== "block" || card.status === "review");
  return DROP_PERMISSIONS[move].filter((need) => (need !== "tend" || own) && (need !== "review" || reviewers));
}

function refuse(message: string, ...cards: string[]): Refused {
  return { kind: "refused", message, cards };
}
