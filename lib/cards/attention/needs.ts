import type { Role } from "@/lib/model/access";
import { isDocHold } from "@/lib/model/doc-watch";
import { PROBE_BOARD } from "@/lib/model/statuses";
import type { AttentionKind } from "@/lib/model/views/people";
import type { Card } from "@/lib/platform/db";

export interface Need {
  kind: AttentionKind;
  role: Role;
  personId?: number | null;
  detail?: string | null;
}

const NOT_LANDED = "Its work could not land";

/** What a card needs from a person, if anything. It follows from the card alone, so it cannot go stale. */
export function needOf(card: Card): Need | null {
  if (card.boardSlug === PROBE_BOARD) return null;
  switch (card.status) {
    case "review":
      if (card.landing === "queued") return null;
      return { kind: "review", role: "reviewer", ...(card.landing === "failed" && { detail: NOT_LANDED }) };
    case "done":
      return card.landing === "failed" ? { kind: "alert", role: "orchestrator", detail: NOT_LANDED } : null;
    case "blocked":
      if (isDocHold(card)) return null;
      return {
        kind: card.holdKind === "breaker" ? "breaker" : "question",
        role: card.holdClearer === "reviewer" ? "reviewer" : "orchestrator",
        personId: card.holdClearer === "requester" ? card.requesterId : null,
        detail: card.holdReason,
      };
    case "triage":
      return { kind: "triage", role: "orchestrator" };
    case "todo":
      return card.orphaned ? { kind: "orphaned", role: "orchestrator", detail: "A parent was cancelled" } : null;
    case "ready":
      if (card.assignee === null) return { kind: "unassigned", role: "orchestrator" };
      if (card.awaitedId !== null) return { kind: "assigned", role: "admin", personId: card.awaitedId };
      if (!card.unroutable) return null;
      return { kind: "unroutable", role: "orchestrator", detail: `No lane is named "${card.assignee}"` };
    default:
      return null;
  }
}
