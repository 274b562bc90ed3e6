import { OUTCOME_LOOKS } from "@/components/card/run/outcomes";
import type { Verdict } from "@/lib/model/checks";
import { FAULTS, type Fault } from "@/lib/model/outcomes";
import type { CommentView, EventView, RunView } from "@/lib/model/views/history";

export interface Entry {
  id: number;
  at: number;
  /** Null when the sentence stands without one. */
  actor: string | null;
  sentence: string;
  /** Free text from the event, when no comment goes with it. */
  detail?: string;
  comment?: CommentView;
  status: EventView["status"];
  /** The run that it happened in. */
  runId: number | null;
  /** The run that starts here. */
  run?: RunView;
}

type Payload = Record<string, unknown>;
type Wording = string | ((payload: Payload) => string);

/** The runner's bookkeeping, which each run already tells. */
const UNTOLD = new Set([
  "spawned",
  "released",
  "submitted",
  "workspace_made",
  "heartbeat",
  "usage",
  "watchers_changed",
]);

const VERDICT_WORDS: Record<Verdict["verdict"], string> = {
  done: "the work is done",
  continue: "there is more to do",
  wait: "the work has to wait",
  blocked: "the goal cannot be reached",
};

/** Each follows the actor's name. */
const DEEDS: Record<string, Wording> = {
  created: ({ assignee }) => (assignee ? `created the card for ${assignee}` : "created the card"),
  commented: "commented",
  placed: ({ host_labels }) => {
    const labels = [host_labels].flat().join(", ");
    return labels ? `asked for a host with the labels ${labels}` : "cleared the host labels";
  },
  late_result: ({ host }) => `handed off from ${host} too late for it to be applied`,
  claimed: ({ source_status }) => (source_status === "review" ? "started reviewing" : "started work"),
  completed: "completed the card",
  review_requested: ({ reviewer }) => (reviewer ? `asked ${reviewer} for a review` : "asked for a review"),
  approved: "approved the result",
  changes_requested: "asked for changes",
  review_reopened: "took the card out of review",
  rejected: "rejected the result",
  blocked: "blocked the card",
  block_loop_detected: "blocked the card for the same reason again, so a person must clear it",
  unblocked: "unblocked the card",
  scheduled: "scheduled the card for later",
  promoted_manual: "released the card to its queue",
  reclaimed: "took the card back from its worker",
  archived: ({ cancelled }) => (cancelled ? "cancelled the card" : "archived the card"),
  assigned: ({ assignee }) => (assignee ? `assigned the card to ${assignee}` : "cleared the assignee"),
  reprioritized: ({ priority }) => `set the priority to ${priority}`,
  edited: ({ fields }) => `edited the ${[fields].flat().join(", ")}`,
  model_override_set: ({ model }) => (model ? `set the model to ${model}` : "cleared the model"),
  linked: ({ parent, kind }) =>
    kind === "related" ? `marked ${parent} as related` : `made the card wait for ${parent}`,
  unlinked: ({ parent }) => `removed the link to ${parent}`,
  permission_allowed: ({ title }) => `allowed the agent to: ${title}`,
  permission_denied: ({ title }) => `did not allow the agent to: ${title}`,
  verdict_failed: "found that the work fails this check",
  reopened: "took the card up again",
  proposed: "asked a model for a proposal",
  proposal_accepted: "accepted the proposal",
  proposal_declined: "declined the proposal",
  ported_in: "copied the card here from another board",
  ported_out: "copied the card to another board",
  patch_proposed: ({ target }) => `proposed a patch to ${target}`,
  patch_applied: ({ target }) => `approved the patch to ${target}, which was written`,
  patch_declined: ({ target }) => `declined the patch to ${target}`,
  patch_reverted: ({ target }) => `reverted the patch to ${target}`,
  swarm_created: "started a swarm",
  checks_changed: "changed what the card must pass",
  overridden: "passed the hand-off without its checks",
  goal_paused: "paused the goal",
  taken_over: "took the card over",
  granted: "granted the card more budget",
  attached: ({ filename }) => `attached ${filename}`,
  attachment_removed: ({ filename }) => `removed ${filename}`,
};

/** What follows from the rules, whoever set it off. */
const HAPPENINGS: Record<string, Wording> = {
  promoted: "Nothing holds the card up any more",
  permission_asked: ({ title }) => `The agent asked permission to: ${title}`,
  parent_failed_check: ({ parent }) => `${parent}, which the card waits for, ended with a failing verdict`,
  proposal_failed: "The model gave no usable proposal",
  patch_superseded: ({ target }) => `A newer patch to ${target} replaced the earlier one`,
  patch_dropped: ({ target }) => `The patch to ${target} was dropped`,
  patch_failed: ({ target }) => `${target} could not be written`,
  checkpoint_notice: "The worker was told that its time is nearly up",
  woken: "Its time came, and the card woke",
  dependency_wait: ({ parent }) => `The card now waits for ${parent ?? "another card"}`,
  parent_cancelled: ({ parent }) => `${parent}, which the card waits for, was cancelled`,
  no_host: "No host can start the card",
  no_host_cleared: "The card no longer lacks a host",
  cancelled_parent_dropped: "The card no longer waits for a cancelled one",
  skipped_nonspawnable: "The card could not start",
  assignee_told: ({ assignee }) => `The card is in the inbox of ${assignee}`,
  assignee_found: ({ assignee }) => `${assignee} now exists, and can take the card`,
  checks_started: "The hand-off’s checks started",
  handoff_refused: "The hand-off failed a check, and was sent back",
  judging: "The judge was asked",
  judged: ({ verdict, model }) => `The judge, ${model}, found that ${VERDICT_WORDS[verdict as Verdict["verdict"]]}`,
  judge_failed: "The judge gave no usable verdict",
  contract_pending: "The card waits for GitHub’s checks",
  contract_bound: "The card is now bound to one pull request",
  parked: "The run waits, and spends no turns",
  resumed: "The run goes on with its next turn",
  budget_warning: "A budget is nearly spent",
  gave_up: "The card reached a limit, and was blocked",
  workspace_released: ({ host }) => `The card left its workspace on ${host}, and may start afresh on any host`,
  workspace_removed: "Its workspace was removed",
  workspace_left: "Its workspace was left in place",
};

/** One list of comments and moves. A comment that was given as the reason for a move goes with that move. */
export function historyOf(events: EventView[], comments: CommentView[]): Entry[] {
  const entries: Entry[] = [];
  // Every comment is written together with one `commented` event.
  const unread = comments.values();
  let reason: CommentView | undefined;
  for (const event of events) {
    if (UNTOLD.has(event.kind)) continue;
    const comment = event.kind === "commented" ? unread.next().value : undefined;
    if (comment?.move) {
      reason = comment;
      continue;
    }
    const entry = tell(event);
    entries.push({ ...entry, comment: comment ?? reason, detail: reason ? undefined : entry.detail });
    reason = undefined;
  }
  return entries;
}

/** Puts each run at the claim that began it. One without a claim, such as an imported one, goes by its time. */
export function withRuns(history: Entry[], runs: RunView[], events: EventView[]): Entry[] {
  const claims = new Map(events.filter(({ kind }) => kind === "claimed").map((event) => [event.run_id, event.id]));
  const begun = new Map(runs.map((run) => [claims.get(run.id), run]));
  const entries: Entry[] = history.map((entry) => ({ ...entry, run: begun.get(entry.id) }));
  for (const run of runs.filter(({ id }) => !claims.has(id))) {
    const { id: runId, started_at: at, claimed_by: actor } = run;
    const next = entries.findIndex((entry) => entry.runId === runId || entry.at > at);
    const entry = { id: -runId, at, actor, sentence: "worked on the card", status: null, runId, run };
    entries.splice(next < 0 ? entries.length : next, 0, entry);
  }
  return entries;
}

function tell({ id, kind, actor, created_at: at, status, ...event }: EventView): Entry {
  const payload = event.payload ?? {};
  const word = (wording: Wording): string => (typeof wording === "string" ? wording : wording(payload));
  const detail = [payload.reason, payload.error].find((text) => typeof text === "string");
  const entry = { id, at, status, detail, runId: event.run_id };
  if (FAULTS.includes(kind as Fault)) {
    return {
      ...entry,
      actor: null,
      sentence: `Run ${event.run_id} ended: ${OUTCOME_LOOKS[kind as Fault].label.toLowerCase()}`,
    };
  }
  const happening = HAPPENINGS[kind];
  if (happening) return { ...entry, actor: null, sentence: word(happening) };
  // A runner claims on its lane's behalf.
  const doer = kind === "claimed" && typeof payload.lock === "string" ? payload.lock : actor;
  return { ...entry, actor: doer, sentence: word(DEEDS[kind] ?? kind.replaceAll("_", " ")) };
}
