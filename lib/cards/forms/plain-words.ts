import { readEvent } from "@/lib/model/events";
import { clip } from "@/lib/model/format";
import type { RequestState } from "@/lib/model/forms";
import type { EventView } from "@/lib/model/views/history";
import type { Card } from "@/lib/platform/db";

type Standing = Pick<
  Card,
  | "status"
  | "assignee"
  | "unroutable"
  | "orphaned"
  | "holdKind"
  | "holdClearer"
  | "completedAt"
  | "reference"
  | "landing"
>;

/** Where a card stands, for someone who has never seen the board. */
export function standingOf(card: Standing): [RequestState, string] {
  if (card.completedAt !== null) return ["done", "It is finished."];
  if (card.status === "archived") return ["cancelled", "It was closed without being done."];
  if (card.reference) return ["on_hold", "It is kept as a note. Nobody will work on it."];
  switch (card.status) {
    case "running":
      return ["working", "It is being worked on now."];
    case "review":
      if (card.landing === "queued") return ["working", "The work is approved, and is being put in place."];
      return ["working", "The work is in, and waits for someone to check it."];
    case "blocked":
      if (card.holdClearer === "requester") return ["needs_you", "Work goes on once you answer."];
      return card.holdKind === "breaker"
        ? ["on_hold", "It ran into trouble, and someone has been asked to look."]
        : ["on_hold", "It waits for someone else, who has been told."];
    case "scheduled":
      return ["on_hold", "It has been put off until later."];
    case "todo":
      return card.orphaned
        ? ["on_hold", "Work that it needs was cancelled, and someone has been asked to look."]
        : ["waiting", "It starts when other work that it needs is finished."];
    default:
      return card.status === "triage" || card.assignee === null || card.unroutable
        ? ["waiting", "It was received. Someone will decide who does it."]
        : ["waiting", `It is in line for ${card.assignee}.`];
  }
}

const STEPS: Record<string, string> = {
  running: "Work started",
  review: "The work was handed in to be checked",
  blocked: "Work stopped to wait for someone",
  scheduled: "It was put off until later",
  todo: "It began to wait for other work",
  ready: "It went back in line",
  done: "It was finished",
};

/** One move of a card, as a step that its requester would recognise, or null if it is only housekeeping. */
export function stepOf(event: EventView, finished: boolean): string | null {
  const known = readEvent(event);
  switch (known?.kind) {
    case "created":
      return "It was received";
    case "promoted_manual":
      return `${event.actor} accepted it`;
    case "unblocked":
      return `${event.actor} let it go on${because(known.payload)}`;
    case "changes_requested":
      return `${event.actor} asked for changes${because(known.payload)}`;
    case "blocked":
      return `${STEPS.blocked}${because(known.payload)}`;
  }
  const why = known?.kind === "archived" || known?.kind === "rejected" ? because(known.payload) : "";
  if (event.status === "archived") return finished ? null : `${event.actor} closed it${why}`;
  return STEPS[event.status ?? ""] ?? null;
}

function because({ reason }: { reason?: string | null }): string {
  return reason?.trim() ? `: ${clip(reason.trim(), 1000)}` : "";
}
