import { epoch } from "@/lib/model/time";
import type { FixView } from "@/lib/model/views/diagnostics";
import type { PauseView } from "@/lib/model/views/fleet";
import type { Suspect } from "./survey";

// Commands hold only ids, slugs and lane names, so that one can be pasted into a shell whatever a card says.
function fix(
  kind: string,
  label: string,
  operation: FixView["operation"],
  payload: FixView["payload"],
  verb: string,
  asks: FixView["asks"] = null,
): FixView {
  return { kind, label, payload, suggested: false, operation, asks, command: `muster ${verb}` };
}

/** A fix is for the card as it stood when the problem was found. */
function asFound({ id, status, statusSince, currentRunId, holdReason }: Suspect): FixView["payload"] {
  const hold = holdReason === null ? null : { reason: holdReason };
  return { id, seen: { status, status_since: epoch(statusSince), current_run_id: currentRunId, hold } };
}

export function reassign(card: Suspect): FixView {
  const { id, status } = card;
  if (status === "blocked") {
    const verb = `move ${id} --to ready --assignee LANE`;
    const payload = { ids: [id], to: "ready", seen: { [id]: asFound(card).seen } };
    return fix("reassign", "Reassign and release", "cards.move", payload, verb, "assignee");
  }
  const reclaim = status === "running";
  const verb = `reassign ${id} LANE${reclaim ? " --reclaim" : ""}`;
  return fix(
    "reassign",
    reclaim ? "Stop and reassign" : "Reassign",
    "cards.reassign",
    { ...asFound(card), reclaim },
    verb,
    "assignee",
  );
}

export function retry(card: Suspect): FixView {
  return fix("unblock", "Try again", "cards.unblock", asFound(card), `unblock ${card.id}`);
}

export function answer(card: Suspect): FixView {
  return fix(
    "unblock",
    "Answer and unblock",
    "cards.unblock",
    asFound(card),
    `unblock ${card.id} --reason "…"`,
    "reason",
  );
}

export function comment({ id }: Suspect): FixView {
  return fix("comment", "Leave a note", "cards.comment", { id }, `comment ${id} "…"`, "body");
}

export function cancel(card: Suspect): FixView {
  return fix("archive", "Cancel the card", "cards.archive", asFound(card), `archive ${card.id}`);
}

export function promote(card: Suspect): FixView {
  return fix("promote", "Release as it is", "cards.promote", asFound(card), `promote ${card.id}`);
}

export function sendBack(card: Suspect): FixView {
  return fix(
    "reopen_review",
    "Send back",
    "cards.reopenReview",
    asFound(card),
    `reopen-review ${card.id} --reason "…"`,
    "reason",
  );
}

export function correctSummary(card: Suspect): FixView {
  return fix("edit", "Correct the summary", "cards.edit", asFound(card), `edit ${card.id} --summary "…"`, "summary");
}

export function relate(parent: string, id: string): FixView {
  const payload = { id, parent, kind: "related" };
  return fix("relate", `Let ${id} start`, "cards.link", payload, `link ${parent} ${id} --related`);
}

export function unlink(parent: string, id: string): FixView {
  return fix("unlink", `Go on without ${parent}`, "cards.unlink", { id, parent }, `unlink ${parent} ${id}`);
}

export function resume(scope: "all" | "board" | "lane", pause: PauseView, name?: string): FixView {
  const label = name ? `Resume the ${scope}` : "Resume everything";
  return fix(
    "resume",
    label,
    "fleet.resume",
    { [scope]: name ?? true, seen: { pause } },
    `resume --${scope}${name ? ` ${name}` : ""}`,
  );
}

export function dropLabels(card: Suspect): FixView {
  return fix(
    "place",
    "Drop its labels",
    "cards.place",
    { ...asFound(card), host_labels: [] },
    `place ${card.id} --host-label none`,
  );
}

export function land({ id }: Suspect, hash: string): FixView {
  return fix("land", "Land it", "cards.land", { id, hash, wait: false }, `land ${id}`);
}

export function startDispatcher(): FixView {
  return fix("cli_hint", "Start the dispatcher", null, {}, "daemon");
}
