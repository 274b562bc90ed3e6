import type { Status } from "./statuses";

interface MoveRule {
  /** Completes "The card cannot be …". */
  phrase: string;
  from: readonly Status[];
  to: readonly Status[];
}

const WAITING = ["ready", "review", "todo"] as const;

/** Every way in which a card's status can change. `moveCard` refuses whatever is not here. */
export const MOVES = {
  claim: { phrase: "claimed", from: ["ready", "review"], to: ["running"] },
  complete: { phrase: "completed", from: ["running", "ready"], to: ["done"] },
  request_review: { phrase: "sent to review", from: ["running", "ready"], to: ["review"] },
  approve: { phrase: "approved", from: ["review", "running"], to: ["done"] },
  request_changes: { phrase: "sent back", from: ["review", "running"], to: ["ready", "todo"] },
  reopen_review: { phrase: "reopened", from: ["review"], to: ["ready", "todo"] },
  reject: { phrase: "rejected", from: ["review", "running"], to: ["archived"] },
  block: { phrase: "blocked", from: ["running", "ready", "review"], to: ["blocked"] },
  unblock: { phrase: "unblocked", from: ["blocked", "scheduled"], to: WAITING },
  schedule: { phrase: "scheduled", from: ["todo", "ready", "running", "blocked"], to: ["scheduled"] },
  promote: { phrase: "promoted", from: ["triage", "todo", "blocked"], to: WAITING },
  reclaim: { phrase: "reclaimed", from: ["running"], to: WAITING },
  shelve: { phrase: "put back in triage", from: ["todo", "scheduled", "ready"], to: ["triage"] },
  reopen: { phrase: "taken up again", from: ["done"], to: ["ready", "todo"] },
  archive: {
    phrase: "archived",
    from: ["triage", "todo", "scheduled", "ready", "running", "blocked", "review", "done"],
    to: ["archived"],
  },
  // Muster makes the rest by itself. None of them starts from blocked or triage: those are holds.
  wait_for_parent: { phrase: "made to wait", from: ["running", "ready"], to: ["todo"] },
  open: { phrase: "opened", from: ["todo"], to: ["ready", "review"] },
  wake: { phrase: "woken", from: ["scheduled"], to: WAITING },
  requeue: { phrase: "queued again", from: ["running"], to: WAITING },
  give_up: { phrase: "given up", from: ["running", "ready", "review"], to: ["blocked"] },
} as const satisfies Record<string, MoveRule>;

export type Move = keyof typeof MOVES;

/** What a caller can ask of one card, each by one operation. Those that change its status are named as in `MOVES`. */
export const CARD_VERBS = [
  "claim",
  "complete",
  "request_review",
  "approve",
  "request_changes",
  "reopen_review",
  "reject",
  "block",
  "unblock",
  "schedule",
  "promote",
  "reclaim",
  "shelve",
  "reopen",
  "land",
  "revert",
  "archive",
  "pause_goal",
  "take_over",
  "override",
  "route",
  "assign",
  "reassign",
  "edit",
  "set_checks",
  "comment",
  "attach",
  "link",
  "unlink",
  "port",
] as const;
export type CardVerb = (typeof CARD_VERBS)[number];

export function canMove(move: Move, from: Status, to?: Status): boolean {
  const rule: MoveRule = MOVES[move];
  return rule.from.includes(from) && (to === undefined || rule.to.includes(to));
}

export function describeRefusedMove(cardId: string, move: Move, status: Status): string {
  const rule: MoveRule = MOVES[move];
  const allowed = new Intl.ListFormat("en-GB", { type: "disjunction" }).format(rule.from);
  return `${cardId} cannot be ${rule.phrase}: its status is ${status}, and must be ${allowed}.`;
}
