// Hermes keeps why a card is blocked, and who made and reviews its work, only in events.

import { cardJson } from "@/lib/model/json-columns";
import { HOLD_KINDS, STATUSES, type Status } from "@/lib/model/statuses";
import type { Card, ForeignRow } from "@/lib/platform/db";
import type { History, PastEvent } from "./history";
import type { Note } from "./notes";
import { label, name, text, whole } from "./values";

type Hold = Pick<Card, "holdKind" | "holdReason" | "holdClearer" | "breaker">;
export type Standing = Hold &
  Pick<Card, "queue" | "implementer" | "reviewer" | "failures" | "lastError"> & { status: Status };

const NO_HOLD: Hold = { holdKind: null, holdReason: null, holdClearer: null, breaker: null };

export function standingOf(task: ForeignRow, history: History, note: Note): Standing {
  const last = (...kinds: string[]): PastEvent | undefined =>
    history.events.findLast(({ kind }) => kinds.includes(kind));
  const written = label(task.status)?.toLowerCase();
  const known = STATUSES.find((status) => status === written);
  const turn = last("claimed", "review_requested", "changes_requested", "review_reopened", "completed", "status");
  const wasInReview = turn?.kind === "review_requested" || turn?.payload?.source_status === "review";
  const queue = known === "review" || (wasInReview && !["ready", "done"].includes(known ?? "")) ? "review" : "ready";
  const review = last("review_requested", "changes_requested")?.payload;
  const common = {
    queue,
    implementer: name(review?.implementer),
    reviewer: name(review?.reviewer),
    failures: whole(task.consecutive_failures ?? task.spawn_failures, 0) ?? 0,
    lastError: text("last_failure_error" in task ? task.last_failure_error : task.last_spawn_error),
  };

  if (known === "running") {
    note("changed", `It was running in Hermes, and comes back ${queue === "review" ? "in review" : "ready"}.`);
    return { ...common, ...NO_HOLD, status: queue };
  }
  if (known && known !== "blocked") return { ...common, ...NO_HOLD, status: known };

  const hold = {
    ...common,
    ...NO_HOLD,
    status: "blocked" as const,
    holdKind: "needs_input",
    holdClearer: queue === "review" ? "reviewer" : "orchestrator",
  };
  if (!known) {
    const holdReason = `Its status in Hermes was "${written ?? ""}", which Muster does not know.`;
    note("changed", `${holdReason} It is held.`);
    return { ...hold, holdReason };
  }
  const event = last("blocked", "block_loop_detected", "gave_up", "unblocked");
  if (event?.kind === "gave_up") {
    const reached = whole(event.payload?.failures, 0) ?? common.failures;
    const breaker = {
      name: "failures" as const,
      threshold: whole(event.payload?.effective_limit, 0) ?? reached,
      reached,
    };
    const error = text(event.payload?.error) ?? common.lastError;
    const holdReason = `Hermes gave up on it${error ? `: ${error}` : "."}`;
    return {
      ...hold,
      holdKind: "breaker",
      holdClearer: "orchestrator",
      holdReason,
      breaker: cardJson.breaker.write(breaker),
    };
  }
  const kind = event?.payload?.kind ?? task.block_kind;
  const run = history.runs.at(-1);
  const said = text(event?.payload?.reason) || (run?.outcome === "blocked" && run.summary) || common.lastError;
  return {
    ...hold,
    holdKind: HOLD_KINDS.find((one) => one === kind && one !== "breaker") ?? hold.holdKind,
    holdReason: said || "Blocked in Hermes, with no reason on record.",
  };
}

const LEADS_TO = new Map<string, Status>([
  ["claimed", "running"],
  ["completed", "done"],
  ["archived", "archived"],
  ["scheduled", "scheduled"],
  ["review_requested", "review"],
  ["blocked", "blocked"],
  ["gave_up", "blocked"],
  ["block_loop_detected", "triage"],
  ["dependency_wait", "todo"],
  ...`promoted promoted_manual unblocked changes_requested review_reopened reclaimed reconciled stale crashed timed_out
    protocol_violation rate_limited spawn_failed`
    .split(/\s+/)
    .map((kind): [string, Status] => [kind, "ready"]),
]);

const RELEASES = ["unblocked", "promoted_manual", "scheduled", "archived"];

/**
 * The status that each event led to, which Hermes does not record and insights read. Where the events do not add up
 * to moves that Muster allows, ending in `final`, only that one is marked.
 */
export function statusTrail(events: readonly PastEvent[], final: Status): (Status | null)[] {
  let current: Status | null = null;
  let lawful = true;
  const trail = events.map(({ kind, payload }) => {
    const named = ["created", "status", "unblocked", "changes_requested"].includes(kind) ? payload?.status : null;
    const next = STATUSES.find((status) => status === named) ?? LEADS_TO.get(kind);
    if (!next || next === current) return null;
    if ((current === "blocked" || current === "triage") && !RELEASES.includes(kind)) lawful = false;
    if (current === "archived" || (current === "done" && next !== "archived")) lawful = false;
    current = next;
    return next;
  });
  if (lawful && current === final) return trail;
  const marked = trail.includes(final) ? trail.lastIndexOf(final) : trail.length - 1;
  return trail.map((_, index) => (index === marked ? final : null));
}
