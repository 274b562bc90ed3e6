import type { Verdict } from "@/lib/model/checks";
import type { CardEventKind, StoredPayload } from "@/lib/model/events";
import { FAULTS, type Fault } from "@/lib/model/outcomes";
import { OUTCOME_LOOKS } from "./run/outcomes";

/** An imported event may lack any field of its payload, so a sentence must read well without each. */
type Wording<Kind extends CardEventKind> = string | ((payload: StoredPayload<Kind>, runId: number | null) => string);

/**
 * `did` follows the actor's name. `happened` stands alone, for what follows from the rules whoever set it off.
 * `shownIn` keeps the event out of the timeline, and says where the page shows it instead.
 */
export type Sentence<Kind extends CardEventKind> =
  | { did: Wording<Kind> }
  | { happened: Wording<Kind> }
  | { shownIn: "its run" | "the comments" | "the intents" | "the watchers" };

const VERDICT_WORDS: Record<Verdict["verdict"], string> = {
  done: "the work is done",
  continue: "there is more to do",
  wait: "the work has to wait",
  blocked: "the goal cannot be reached",
};

function faultSentence(fault: Fault): Sentence<Fault> {
  const how = OUTCOME_LOOKS[fault].label.toLowerCase();
  return { happened: (_payload, runId) => `${runId === null ? "A run" : `Run ${runId}`} ended: ${how}` };
}

function onBranch(branch: string | null | undefined): string {
  return branch ? ` on ${branch}` : "";
}

/** How the timeline tells each kind of event. */
export const SENTENCES: { [Kind in CardEventKind]: Sentence<Kind> } = {
  created: { did: ({ assignee }) => (assignee ? `created the card for ${assignee}` : "created the card") },
  promoted: { happened: "Nothing holds the card up any more" },
  promoted_manual: { did: "released the card to its queue" },
  shelved: { did: "put the card back in triage" },
  scheduled: { did: "scheduled the card for later" },
  woken: { happened: "Its time came, and the card woke" },
  blocked: { did: "blocked the card" },
  block_loop_detected: { did: "blocked the card for the same reason again, so a person must clear it" },
  unblocked: { did: "unblocked the card" },
  reopened: { did: "took the card up again" },
  archived: { did: ({ cancelled }) => (cancelled ? "cancelled the card" : "archived the card") },
  hidden: { did: "hid the card from every list" },
  imported: { did: "imported the card from Hermes" },
  ported_in: { did: "copied the card here from another board" },
  ported_out: { did: "copied the card to another board" },

  edited: { did: ({ fields = ["card"] }) => `edited the ${fields.join(", ")}` },
  reprioritized: {
    did: ({ priority }) => (priority === undefined ? "changed the priority" : `set the priority to ${priority}`),
  },
  model_override_set: { did: ({ model }) => (model ? `set the model to ${model}` : "cleared the model") },
  commented: { did: "commented" },
  comment_edited: { shownIn: "the comments" },
  comment_deleted: { shownIn: "the comments" },
  comments_read: { shownIn: "the comments" },
  attached: { did: ({ filename = "a file" }) => `attached ${filename}` },
  attachment_removed: { did: ({ filename = "a file", id }) => `removed ${filename}${id ? ` (attachment ${id})` : ""}` },
  erased: { did: "erased a text or a file from the card" },
  commit_barred: {
    happened: ({ commit = "" }) => `The commit ${commit.slice(0, 12)} holds what was erased, and can no longer land`,
  },
  watchers_changed: { shownIn: "the watchers" },

  linked: {
    did: ({ parent = "another card", kind }) =>
      kind === "related" ? `marked ${parent} as related` : `made the card wait for ${parent}`,
  },
  unlinked: { did: ({ parent = "another card" }) => `removed the link to ${parent}` },
  dependency_wait: { happened: ({ parent = "another card" }) => `The card now waits for ${parent}` },
  parent_cancelled: { happened: ({ parent = "A parent" }) => `${parent}, which the card waits for, was cancelled` },
  cancelled_parent_dropped: { happened: "The card no longer waits for a cancelled one" },
  parent_failed_check: {
    happened: ({ parent = "A parent" }) => `${parent}, which the card waits for, ended with a failing verdict`,
  },

  assigned: { did: ({ assignee }) => (assignee ? `assigned the card to ${assignee}` : "cleared the assignee") },
  assignee_told: { happened: ({ assignee = "its assignee" }) => `The card is in the inbox of ${assignee}` },
  assignee_found: { happened: ({ assignee = "Its assignee" }) => `${assignee} now exists, and can take the card` },
  skipped_nonspawnable: { happened: "The card could not start" },
  placed: {
    did: ({ host_labels: labels = [] }) =>
      labels.length > 0 ? `asked for a host with the labels ${labels.join(", ")}` : "cleared the host labels",
  },
  no_host: { happened: "No host can start the card" },
  no_host_cleared: { happened: "The card no longer lacks a host" },

  claimed: { did: ({ source_status }) => (source_status === "review" ? "started reviewing" : "started work") },
  spawned: { shownIn: "its run" },
  heartbeat: { shownIn: "its run" },
  usage: { shownIn: "its run" },
  checkpoint_notice: { happened: "The worker was told that its time is nearly up" },
  intent_begun: { shownIn: "the intents" },
  intent_finished: { shownIn: "the intents" },
  permission_asked: { happened: ({ title = "act" }) => `The agent asked permission to: ${title}` },
  permission_allowed: { did: ({ title = "act" }) => `allowed the agent to: ${title}` },
  permission_denied: { did: ({ title = "act" }) => `did not allow the agent to: ${title}` },
  reclaimed: { did: "took the card back from its worker" },
  taken_over: { did: "took the card over" },
  released: { shownIn: "its run" },
  late_result: { did: ({ host }) => `handed off from ${host ?? "another host"} too late for it to be applied` },
  ...(Object.fromEntries(FAULTS.map((fault) => [fault, faultSentence(fault)])) as Record<Fault, Sentence<Fault>>),
  workspace_made: { shownIn: "its run" },
  workspace_released: {
    happened: ({ host }) => `The card left its workspace on ${host ?? "its host"}, and may start afresh on any host`,
  },
  workspace_removed: { happened: "Its workspace was removed" },
  workspace_left: { happened: "Its workspace was left in place" },

  budget_warning: { happened: "A budget is nearly spent" },
  gave_up: { happened: "The card reached a limit, and was blocked" },
  granted: { did: "granted the card more budget" },

  submitted: { shownIn: "its run" },
  completion_blocked_hallucination: {
    happened: ({ phantom_cards: ids }) =>
      `A hand-off was refused for naming cards that its worker did not create${ids ? `: ${ids.join(", ")}` : ""}`,
  },
  checks_changed: { did: "changed what the card must pass" },
  checks_started: { happened: "The hand-off’s checks started" },
  handoff_refused: { happened: "The hand-off failed a check, and was sent back" },
  contract_pending: { happened: "The card waits for GitHub’s checks" },
  contract_bound: { happened: "The card is now bound to one pull request" },
  judging: { happened: "The judge was asked" },
  judged: {
    happened: ({ verdict, model }) =>
      verdict && model ? `The judge, ${model}, found that ${VERDICT_WORDS[verdict]}` : "The judge gave a verdict",
  },
  judge_failed: { happened: "The judge gave no usable verdict" },
  parked: { happened: "The run waits, and spends no turns" },
  resumed: { happened: "The run goes on with its next turn" },
  goal_paused: { did: "paused the goal" },
  overridden: { did: "passed the hand-off without its checks" },
  verdict_failed: { did: "found that the work fails this check" },
  completed: { did: "completed the card" },
  review_requested: { did: ({ reviewer }) => (reviewer ? `asked ${reviewer} for a review` : "asked for a review") },
  approved: { did: "approved the result" },
  changes_requested: { did: "asked for changes" },
  review_reopened: { did: "took the card out of review" },
  rejected: { did: "rejected the result" },

  repository_changed: {
    did: ({ repo }) => (repo ? `gave it the repository ${repo}` : "took it out of its repository"),
  },
  repository_found: { happened: ({ repo = "a known one" }) => `Its path leads to the repository ${repo}` },
  landing_queued: {
    did: ({ approves, branch }) =>
      `${approves ? "approved the result" : "queued the work"}, to land${onBranch(branch)}`,
  },
  landing_started: { happened: ({ branch }) => `The work is being merged and checked, to land${onBranch(branch)}` },
  landing_pushed: { happened: "Its branch was pushed, for a pull request" },
  landing_opened: { happened: ({ url }) => `Its pull request is open${url ? `: ${url}` : ""}` },
  landed: {
    happened: ({ branch, with: child }) => `The work landed${onBranch(branch)}${child ? `, with ${child}` : ""}`,
  },
  landing_returned: {
    happened: ({ branch }) => `The work did not land${onBranch(branch)}, and went back to its maker`,
  },
  landing_failed: { happened: ({ branch, reason = "" }) => `The work could not land${onBranch(branch)}. ${reason}` },
  landing_delayed: { happened: ({ reason = "Its forge does not answer" }) => reason },
  review_run_ended: { shownIn: "its run" },
  landing_cancelled: { happened: ({ warning }) => `Its landing was called off${warning ? `. ${warning}` : ""}` },
  revert_asked: { did: ({ card = "a new card" }) => `asked for the work to be reverted, in ${card}` },

  proposed: { did: "asked a model for a proposal" },
  proposal_failed: { happened: "The model gave no usable proposal" },
  proposal_accepted: { did: "accepted the proposal" },
  proposal_declined: { did: "declined the proposal" },
  swarm_created: { did: "started a swarm" },
  patch_proposed: { did: ({ target = "a file" }) => `proposed a patch to ${target}` },
  patch_applied: { did: ({ target = "a file" }) => `approved the patch to ${target}, which was written` },
  patch_declined: { did: ({ target = "a file" }) => `declined the patch to ${target}` },
  patch_reverted: { did: ({ target = "a file" }) => `reverted the patch to ${target}` },
  patch_superseded: { happened: ({ target = "a file" }) => `A newer patch to ${target} replaced the earlier one` },
  patch_dropped: { happened: ({ target = "a file" }) => `The patch to ${target} was dropped` },
  patch_failed: { happened: ({ target = "A file" }) => `${target} could not be written` },
};
