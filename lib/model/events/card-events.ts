import { z } from "zod";
import { breakerView, VERDICTS } from "../checks";
import { FAULTS, type Fault } from "../outcomes";
import { LAND_METHODS } from "../repositories";
import { BLOCK_KINDS, CLEARERS, CONSEQUENCES, LINK_KINDS, STATUSES } from "../statuses";
import { usageReport } from "../views/runner";
import { flag, NO_PAYLOAD, number, payload, record, text, texts } from "./fields";

const status = z.enum(STATUSES);
const blockKind = z.enum(BLOCK_KINDS);

const reasoned = payload({ reason: text });
const mayBeReasoned = payload({ reason: text.optional() });
const aboutParent = payload({ parent: text });
const closed = payload({ cancelled: flag, reason: text.optional() });
const block = payload({
  reason: text,
  kind: blockKind,
  recurrences: number.optional(),
  source_status: text.optional(),
  clearer: z.enum(CLEARERS).optional(),
});

const LIFE = {
  created: payload({
    assignee: text.nullable(),
    status,
    parents: texts,
    tenant: text.nullable(),
    workspace_kind: text,
    related: texts.optional(),
    reason: text.optional(),
  }),
  promoted: NO_PAYLOAD,
  promoted_manual: mayBeReasoned,
  shelved: mayBeReasoned,
  scheduled: payload({ reason: text.nullable(), wake_at: number.nullable() }),
  woken: NO_PAYLOAD,
  blocked: block,
  block_loop_detected: block,
  unblocked: mayBeReasoned,
  reopened: payload({ reason: text, reviewer: text.optional() }),
  archived: closed,
  hidden: NO_PAYLOAD,
  imported: payload({ from: text, status }),
  ported_in: payload({ assignee: text.nullable(), status, reason: text.optional() }),
  ported_out: NO_PAYLOAD,
};

const commentChanged = payload({ comment: number, previous: payload({ body: text }).optional() });

/** `previous` is served only to its author and to admins: see lib/platform/events/served.ts. */
const CONTENT = {
  edited: payload({ fields: texts, previous: record.optional(), hash: text.optional() }),
  reprioritized: payload({ priority: number.optional() }),
  model_override_set: payload({ model: text.nullish(), provider: text.nullish(), reasoning_effort: text.nullish() }),
  commented: payload({ author: text, len: number }),
  comment_edited: commentChanged,
  comment_deleted: commentChanged,
  comments_read: payload({ count: number }),
  attached: payload({ filename: text, size: number, by: text, id: number }),
  attachment_removed: payload({ filename: text, id: number }),
  erased: NO_PAYLOAD,
  commit_barred: payload({ commit: text }),
  watchers_changed: payload({ person: text, watching: flag }),
};

const LINKS = {
  linked: payload({ parent: text, child: text, kind: z.enum(LINK_KINDS) }),
  unlinked: payload({ parent: text, child: text }),
  dependency_wait: payload({
    parent: text.optional(),
    reason: text.optional(),
    kind: blockKind.optional(),
    source_status: text.optional(),
  }),
  parent_cancelled: aboutParent,
  cancelled_parent_dropped: NO_PAYLOAD,
  parent_failed_check: aboutParent,
};

const ROUTING = {
  assigned: payload({ assignee: text.nullable(), previous: text.nullable() }),
  assignee_told: payload({ assignee: text }),
  assignee_found: payload({ assignee: text }),
  skipped_nonspawnable: payload({ assignee: text.nullable(), reason: text }),
  placed: payload({ host_labels: texts }),
  no_host: payload({ code: text, reason: text }),
  no_host_cleared: NO_PAYLOAD,
};

/** The runner adds what it knows of the fault, such as an exit code. */
const fault = z.looseObject({ error: text, retry_status: text.optional() });
const permission = payload({ ask: number, title: text.optional() });
const workspaceEnd = payload({ path: text.nullable(), reason: text.optional() });

const RUNS = {
  claimed: payload({ lock: text, expires: number.nullable(), run_id: number, source_status: status }),
  spawned: payload({ pid: number.nullish(), turn: number }),
  heartbeat: payload({ note: text }),
  usage: usageReport,
  checkpoint_notice: payload({ seconds_left: number.nullable(), budget_used: text.nullish() }),
  intent_begun: payload({ key: text }),
  intent_finished: payload({ key: text }),
  /** These three also occur without a card, in the run of a job or a conversation. */
  permission_asked: permission,
  permission_allowed: permission,
  permission_denied: permission,
  reclaimed: payload({ manual: flag.optional(), reason: text.nullable() }),
  taken_over: payload({ previous: text.nullable() }),
  released: NO_PAYLOAD,
  late_result: payload({
    host: text.nullable(),
    reason: text,
    summary: text.nullable(),
    result: text.nullable(),
    metadata: record.nullable(),
    artifacts: z.array(payload({ attachment_id: number, filename: text })),
  }),
  ...(Object.fromEntries(FAULTS.map((kind) => [kind, fault])) as Record<Fault, typeof fault>),
  workspace_made: payload({ path: text, base: text.optional(), host: text.nullish() }),
  workspace_released: payload({ host: text.nullable(), path: text.nullable() }),
  workspace_removed: workspaceEnd,
  workspace_left: workspaceEnd,
};

const LIMITS = {
  /** This also occurs without a card, for the daily budget of a board or a lane. */
  budget_warning: payload({ ...breakerView.shape, board: text.optional(), lane: text.optional() }),
  gave_up: payload({
    breaker: breakerView,
    reason: text,
    retry_status: text,
    effective_limit: number,
    budget_of: text.optional(),
    failures: number.optional(),
    error: text.optional(),
    trigger_outcome: z.enum(FAULTS).optional(),
  }),
  granted: payload({ turns: number, tokens: number, usd: number, rounds: number }).partial(),
};

const handedOff = { summary: text.nullable(), hash: text };
const sentBack = payload({ reason: text.nullable(), implementer: text.nullable(), reviewer: text, status });

const REVIEW = {
  submitted: payload({ kind: text, summary: text.nullable() }),
  completion_blocked_hallucination: payload({ phantom_cards: texts }),
  checks_changed: payload({
    add_gates: texts,
    add_probes: texts,
    remove_gates: texts,
    gate_timeout: number,
    consequence: z.enum(CONSEQUENCES),
    completion_contract: text.nullable(),
    goal: record,
    add_criteria: texts,
    remove_criterion: number,
  }).partial(),
  checks_started: NO_PAYLOAD,
  handoff_refused: payload({ reason: text, turn: number }),
  contract_pending: reasoned,
  contract_bound: payload({ pull_request: text }),
  judging: NO_PAYLOAD,
  judged: payload({ verdict: z.enum(VERDICTS), reason: text, model: text }),
  judge_failed: payload({ error: text, tries: number }),
  parked: reasoned,
  resumed: NO_PAYLOAD,
  goal_paused: mayBeReasoned,
  overridden: reasoned,
  verdict_failed: payload({ parent: text.optional(), reason: text }),
  completed: payload({ ...handedOff, result_len: number, artifacts: texts }),
  review_requested: payload({ ...handedOff, implementer: text.nullable(), reviewer: text.nullable() }),
  approved: payload({
    reviewer: text,
    implementer: text.nullable(),
    hash: text,
    merged: payload({ branch: text, commit: text }).optional(),
  }),
  changes_requested: sentBack,
  review_reopened: sentBack,
  rejected: closed,
};

const aboutLanding = { landing: number, branch: text.nullable() };
const stoppedLanding = payload({ ...aboutLanding, reason: text });

const LANDING = {
  repository_found: payload({ repo: text }),
  repository_changed: payload({ repo: text.nullable() }),
  landing_queued: payload({ ...aboutLanding, method: z.enum(LAND_METHODS), hash: text, approves: flag }),
  landing_started: payload(aboutLanding),
  landing_pushed: payload(aboutLanding),
  landing_opened: payload({ ...aboutLanding, url: text }),
  /** `with` is the child whose landing carried this card's commit. */
  landed: payload({ ...aboutLanding, commit: text, with: text.optional() }),
  landing_returned: stoppedLanding,
  landing_failed: stoppedLanding,
  /** The forge gave no usable answer, and will be asked again. */
  landing_delayed: stoppedLanding,
  /** A reviewer's run has approved the card, which now waits to land. */
  review_run_ended: NO_PAYLOAD,
  landing_cancelled: payload({ ...aboutLanding, warning: text.optional() }),
  revert_asked: payload({ card: text }),
};

const patch = payload({ patch: number, target: text, hash: text });

const PROPOSALS = {
  proposed: payload({ proposal: number, kind: text, model: text, author: text.optional() }),
  proposal_failed: payload({ proposal: number, error: text }),
  proposal_accepted: payload({ proposal: number, child_ids: z.array(text.nullable()) }),
  proposal_declined: payload({ proposal: number, reason: text.optional() }),
  /** Each pair is a card's key in the swarm, and its id. */
  swarm_created: payload({ cards: z.array(z.tuple([text, text])) }),
  /** A patch that a conversation or a job proposed has no card. */
  patch_proposed: patch,
  patch_applied: patch,
  patch_declined: patch,
  patch_reverted: patch,
  patch_superseded: patch,
  patch_dropped: patch,
  patch_failed: patch,
};

/** What can happen to a card. A new kind needs a line in components/card/sentences.ts too, or it does not compile. */
export const CARD_EVENTS = {
  ...LIFE,
  ...CONTENT,
  ...LINKS,
  ...ROUTING,
  ...RUNS,
  ...LIMITS,
  ...REVIEW,
  ...LANDING,
  ...PROPOSALS,
};
