import type { FixView } from "@/lib/model/views/diagnostics";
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

export function reassign({ id, status }: Suspect): FixView {
  if (status === "blocked") {
    const verb = `move ${id} --to ready --assignee LANE`;
    return fix("reassign", "Reassign and release", "cards.move", { ids: [id], to: "ready" }, verb, "assignee");
  }
  const reclaim = status === "running";
  const verb = `reassign ${id} LANE${reclaim ? " --reclaim" : ""}`;
  return fix(
    "reassign",
    reclaim ? "Stop and reassign" : "Reassign",
    "cards.reassign",
    { id, reclaim },
    verb,
    "assignee",
  );
}

export function retry({ id }: Suspect): FixView {
  return fix("unblock", "Try again", "cards.unblock", { id }, `unblock ${id}`);
}

export function answer({ id }: Suspect): FixView {
  return fix("unblock", "Answer and unblock", "cards.unblock", { id }, `unblock ${id} --reason "…"`, "reason");
}

export function comment({ id }: Suspect): FixView {
  return fix("comment", "Leave a note", "cards.comment", { id }, `comment ${id} "…"`, "body");
}

export function cancel({ id }: Suspect): FixView {
  return fix("archive", "Cancel the card", "cards.archive", { id }, `archive ${id}`);
}

export function promote({ id }: Suspect): FixView {
  return fix("promote", "Release as it is", "cards.promote", { id }, `promote ${id}`);
}

export function sendBack({ id }: Suspect): FixView {
  return fix("reopen_review", "Send back", "cards.reopenReview", { id }, `reopen-review ${id} --reason "…"`, "reason");
}

export function correctSummary({ id }: Suspect): FixView {
  return fix("edit", "Correct the summary", "cards.edit", { id }, `edit ${id} --summary "…"`, "summary");
}

export function relate(parent: string, id: string): FixView {
  const payload = { id, parent, kind: "related" };
  return fix("relate", `Let ${id} start`, "cards.link", payload, `link ${parent} ${id} --related`);
}

export function unlink(parent: string, id: string): FixView {
  return fix("unlink", `Go on without ${parent}`, "cards.unlink", { id, parent }, `unlink ${parent} ${id}`);
}

export function resume(scope: "all" | "board" | "lane", name?: string): FixView {
  const label = name ? `Resume the ${scope}` : "Resume everything";
  return fix("resume", label, "fleet.resume", { [scope]: name ?? true }, `resume --${scope}${name ? ` ${name}` : ""}`);
}

export function dropLabels({ id }: Suspect): FixView {
  return fix("place", "Drop its labels", "cards.place", { id, host_labels: [] }, `place ${id} --host-label none`);
}

export function land({ id }: Suspect, hash: string): FixView {
  return fix("land", "Land it", "cards.land", { id, hash, wait: false }, `land ${id}`);
}

export function startDispatcher(): FixView {
  return fix("cli_hint", "Start the dispatcher", null, {}, "daemon");
}
