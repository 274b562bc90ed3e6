import { GRANTS } from "./budgets";
import { firstLine, formatAge, plural } from "./format";
import { unauthorizedReason } from "./outcomes";
import { PEER_TOKEN } from "./peers";
import { hasLaneRoom } from "./placement";
import type { CardFace, WhyView } from "./views/card";
import type { FleetView, LaneView, PauseView } from "./views/fleet";
import { explainAbsence, hostsFor } from "./why-host";
import { explainLanding } from "./why-landing";
import { fine, stuck } from "./why-view";

/** Says why a card is where it is, who can move it, and how. Every surface shows this answer. */
export function explain(card: CardFace, fleet: FleetView): WhyView {
  if (card.reference && card.status !== "archived") return fine("reference", "A reference card: there to be read");
  if (card.reference) return fine("archived", "An archived reference card");
  switch (card.status) {
    case "triage":
      return stuck(
        "triage",
        "In triage",
        "an orchestrator",
        "Release it when it is fit to start",
        `promote ${card.id}`,
      );
    case "todo":
      return explainWait(card);
    case "scheduled":
      return card.wake_at === undefined
        ? stuck("parked", "Paused, with no wake time", "an orchestrator", "Unblock it", `unblock ${card.id}`)
        : fine("scheduled", `Wakes in ${formatAge(card.wake_at - fleet.now)}`);
    case "ready":
      return explainQueue(card, fleet);
    case "running":
      return explainRun(card, fleet);
    case "blocked":
      return explainHold(card);
    case "review":
      return explainLanding(card, fleet) ?? explainReview(card, fleet);
    case "done":
      return explainLanding(card, fleet) ?? fine("done", "Done");
    case "archived":
      return card.cancelled ? fine("cancelled", "Cancelled before it was done") : fine("archived", "Done and archived");
  }
}

function explainWait(card: CardFace): WhyView {
  if (!card.waiting_on) return stuck("todo", "Not yet promoted", "an orchestrator", "Promote it", `promote ${card.id}`);
  const { first, count } = card.waiting_on;
  const why = first.cancelled
    ? stuck(
        "parent_cancelled",
        `Its parent ${first.id} was cancelled`,
        "an orchestrator",
        "Unlink that parent to go on without it, or archive this card",
        `unlink ${first.id} ${card.id}`,
      )
    : stuck(
        "waiting_on_parent",
        `Waits for ${first.id} (${first.status})${count > 1 ? ` and ${plural(count - 1, "other")}` : ""}`,
        first.assignee ?? "an orchestrator",
        `Finish "${firstLine(first.title, 80)}"`,
        `why ${first.id}`,
      );
  return { ...why, cards: [first.id] };
}

function explainRun(card: CardFace, fleet: FleetView): WhyView {
  const host = fleet.hosts.find(({ name }) => name === card.run?.host);
  if (host?.state === "absent" && card.run?.phase !== "judging")
    return explainAbsence(host, fleet, { how: "take the card back", verb: `reclaim ${card.id}` });
  if (host?.state === "revoked")
    return fine("host_revoked", `The host ${host.name} was revoked. The card is queued again when its lease runs out`);
  if (card.run?.asking) {
    return stuck(
      "asking",
      `Asks permission: ${card.run.asking}`,
      "a reviewer or an orchestrator",
      "Allow or deny it",
      `asks ${card.id}`,
    );
  }
  if (card.run?.judge_down) {
    const reason = card.run.activity ?? "The judge has not answered";
    return stuck("judge_down", reason, "an admin", "Fix the judge, or override it", `override ${card.id} "…"`);
  }
  const phase = card.run?.phase ?? "working";
  if (phase === "checking") return fine("checking", "Its hand-off is being checked");
  if (phase === "judging") return fine("judging", card.run?.activity ?? "Its hand-off is with the judge");
  if (phase === "waiting") return fine("waiting", card.run?.activity ?? "Parked until what it waits for has happened");
  if (card.run?.silent_since !== undefined) {
    const { silent_since: since, activity } = card.run;
    return stuck(
      "silent",
      `Silent for ${formatAge(fleet.now - since)}${activity ? `. Last said: ${activity}` : ""}`,
      "an orchestrator",
      "Read its log, and reclaim the card if its worker is stuck",
      `reclaim ${card.id}`,
    );
  }
  return fine("running", card.run?.activity ?? `${card.run?.claimed_by ?? "A worker"} is working on it`);
}

function explainHold(card: CardFace): WhyView {
  const { reason = "Blocked", kind = "needs_input", clearer = "orchestrator", needs_person = false } = card.hold ?? {};
  const who = {
    requester: `${card.created_by} or an orchestrator`,
    orchestrator: "an orchestrator",
    reviewer: "a reviewer",
  }[clearer];
  const grant = card.breaker && GRANTS[card.breaker];
  if (grant)
    return stuck(
      "breaker",
      reason,
      `${who} (a person, not an agent)`,
      "Grant it more",
      `grant ${card.id} --${grant} N`,
    );
  return stuck(
    kind === "breaker" ? "breaker" : "blocked",
    reason,
    needs_person ? `${who} (a person, not an agent)` : who,
    kind === "needs_input" ? "Answer, and unblock it" : "Fix the cause, and unblock it",
    `unblock ${card.id} --reason "…"`,
  );
}

function explainReview(card: CardFace, fleet: FleetView): WhyView {
  if (card.waiting_on) return explainWait(card);
  if (card.mark === "unjudged" && !card.has_patches) {
    return stuck(
      "review",
      "Waits for review, since no judge has passed it",
      "a reviewer (a person, not an agent)",
      "Check it against its goal, then approve it, send it back or reject it",
      `approve ${card.id}`,
    );
  }
  const lane = fleet.lanes.find((candidate) => candidate.name === card.reviewer);
  if (lane && lane.kind !== "manual" && lane.roles.includes("reviewer")) return explainLane(card, lane, fleet);
  if (card.has_patches) {
    return stuck(
      "review",
      "Waits for review",
      "a reviewer (a person, not an agent)",
      "Read its patches, then approve it with its hand-off's hash, send it back or reject it",
      `approve ${card.id} --hash HASH`,
    );
  }
  return stuck(
    "review",
    "Waits for review",
    "a reviewer",
    "Approve it, send it back or reject it",
    `approve ${card.id}`,
  );
}

function explainQueue(card: CardFace, fleet: FleetView): WhyView {
  const { id, assignee } = card;
  if (assignee === null) {
    return stuck("unassigned", "Nobody is assigned", "an orchestrator", "Assign it to a lane", `assign ${id} LANE`);
  }
  const lane = fleet.lanes.find((candidate) => candidate.name === assignee);
  if (lane) return explainLane(card, lane, fleet);
  if (fleet.people.includes(assignee)) return explainManual(card, assignee);
  return stuck(
    "unknown_assignee",
    `No lane is named "${assignee}"`,
    "an orchestrator or an admin",
    "Assign it to a lane that exists, or add that lane",
    `assign ${id} LANE`,
  );
}

function explainManual(card: CardFace, assignee: string): WhyView {
  return stuck("manual", `Waits for ${assignee} to claim it`, assignee, "Claim it", `claim ${card.id}`);
}

function explainLane(card: CardFace, lane: LaneView, fleet: FleetView): WhyView {
  const board = fleet.boards.find((candidate) => candidate.slug === card.board);
  if (!board)
    return stuck("board_archived", "Its board is archived", "an admin", "Restore it", `boards restore ${card.board}`);
  if (fleet.pause) return paused("Everything", fleet.pause, "--all", fleet.now);
  if (board?.pause) return paused("The board", board.pause, `--board ${card.board}`, fleet.now);
  if (lane.pause) {
    const why = paused(`Lane ${lane.name}`, lane.pause, `--lane ${lane.name}`, fleet.now);
    if (lane.pause.reason !== unauthorizedReason(lane.kind)) return why;
    return {
      ...why,
      who: lane.remote ? "its host's owner, then an orchestrator" : "an admin",
      how: credentialsAdvice(lane),
    };
  }
  if (lane.kind === "manual") return explainManual(card, lane.name);
  const hosts = hostsFor(card, lane.name, fleet);
  if (!Array.isArray(hosts)) return hosts;
  if (card.stopping) return fine("stopping", "Its last worker is being stopped");
  if (card.retry && card.retry.at > fleet.now) {
    const cause = card.retry.error ? `: ${firstLine(card.retry.error)}` : "";
    return fine("backoff", `Retries in ${formatAge(card.retry.at - fleet.now)}${cause}`);
  }
  const open = hosts.filter((host) => hasLaneRoom(host, lane.name));
  if (open.length === 0) return fine("lane_full", `Queued: every slot of ${lane.name} is in use`);
  if (board?.slots && board.running >= board.slots) return fine("board_full", "Queued: the board's slots are in use");
  if (open.every((host) => host.running >= host.slots)) return fine("host_full", "Queued: the host's slots are in use");
  return fine("starting", "About to start");
}

function credentialsAdvice({ name, kind, remote }: LaneView): string {
  if (kind !== "a2a") return "Fix its credentials, then resume it";
  const line = `muster ${remote ? "runner " : ""}lanes set ${name} --env ${PEER_TOKEN}=…`;
  return `Give it a token that the peer accepts (${line}${remote ? ", on its host" : ""}), then resume it`;
}

function paused(what: string, pause: NonNullable<PauseView>, flag: string, now: number): WhyView {
  const length = pause.until === null ? "" : ` for ${formatAge(pause.until - now)}`;
  const reason = `${what} is paused${length}${pause.reason ? `: ${pause.reason}` : ""}`;
  return stuck("paused", reason, "an orchestrator", "Resume it", `resume ${flag}`);
}
