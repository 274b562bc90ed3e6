import { z } from "zod";
import { breakerView, gateSpec, goalContract } from "../checks";
import { LANDING_STATES } from "../repositories";
import { CLEARERS, CONSEQUENCES, HOLD_KINDS, STATUSES } from "../statuses";

const text = z.string().nullable();
const time = z.int().nullable();

const holdView = z.object({
  kind: z.enum(HOLD_KINDS),
  reason: z.string(),
  clearer: z.enum(CLEARERS),
  needs_person: z.boolean().describe("No agent may clear it"),
  number: z
    .int()
    .optional()
    .describe("How often the card has been blocked, which tells two askings of one question apart"),
});
export type HoldView = z.output<typeof holdView>;

/** Hermes' keys come first, in Hermes' order. */
export const cardView = z
  .object({
    id: z.string(),
    title: z.string(),
    body: text,
    assignee: text,
    status: z.enum(STATUSES),
    priority: z.int(),
    tenant: text,
    workspace_kind: z.string(),
    workspace_path: text,
    branch_name: text,
    project_id: text,
    created_by: z.string(),
    created_at: z.int(),
    started_at: time,
    completed_at: time,
    result: text,
    skills: z.array(z.string()),
    max_retries: z.int().nullable(),
    model_override: text,
    provider_override: text,
    session_id: text,
    workflow_template_id: text,
    current_step_key: text,

    board: z.string(),
    created_by_label: text,
    max_runtime_seconds: z.int().nullable(),
    reasoning_effort: text,
    last_failure_error: text,
    consecutive_failures: z.int(),
    attempts: z.int(),
    current_run_id: z.int().nullable(),
    hold: holdView.nullable(),
    wake_at: time,
    reference: z.boolean(),
    review: z.boolean().nullable(),
    implementer: text,
    reviewer: text,
    completion_contract: text,
    consequence: z.enum(CONSEQUENCES).nullable().describe("Null leaves it to the board"),
    gates: z.array(gateSpec),
    goal_mode: z.boolean(),
    goal: goalContract.nullable(),
    goal_max_turns: z.int().nullable(),
    goal_turns: z.int(),
    mark: z.enum(["unjudged", "overridden"]).nullable(),
    max_tokens: z.int().nullable(),
    max_usd: z.number().nullable(),
    review_rounds: z.int(),
    breaker: breakerView.nullable().describe("The one that holds the card"),
    repository: text.describe("Its path, or its URL"),
    repo: text.describe("Its name"),
    target_branch: text.describe("The branch that its work lands on"),
    landing: z.enum(LANDING_STATES).nullable().describe("Null while it has no accepted commit"),
    reverts: text.describe("The card whose landing this one takes back"),
    verifier: z.boolean(),
    reviews: text.describe("The parent that a failing verdict sends back"),
    origin: text.describe("The card whose worker made this one, or that it was split from"),
    keep_processes: z.boolean(),
    host_labels: z.array(z.string()).describe("Its host must have them all"),
    workspace_host: text.describe("The host that has its workspace, and so the only one that may run it"),
    cancelled: z.boolean(),
    updated_at: z.int(),
    status_since: z.int(),
  })
  .meta({ id: "Card" });
export type CardView = z.output<typeof cardView>;

export const warnedCardView = cardView.extend({ warnings: z.array(z.string()) });

/** Enough of a card to name it in a list of links. */
export const cardBrief = z
  .object({
    id: z.string(),
    title: z.string(),
    status: z.enum(STATUSES),
    assignee: text,
    cancelled: z.boolean(),
  })
  .meta({ id: "CardBrief" });
export type CardBrief = z.output<typeof cardBrief>;

/** What a board shows of a card, with the facts that `explain` needs. */
export const cardFace = z
  .object({
    id: z.string(),
    seq: z.int(),
    board: z.string(),
    title: z.string(),
    status: z.enum(STATUSES),
    priority: z.int(),
    assignee: text,
    tenant: text,
    created_by: z.string(),
    status_since: z.int(),
    // Absent when they do not apply, which keeps a full board small.
    reference: z.literal(true).optional(),
    cancelled: z.literal(true).optional(),
    hidden: z.literal(true).optional(),
    stopping: z.literal(true).optional(),
    reviewer: z.string().optional(),
    has_patches: z.literal(true).optional(),
    mark: z.string().optional(),
    landing: z
      .object({
        state: z.enum(LANDING_STATES),
        branch: text,
        home: z.string().optional().describe("The host that lands it, while it is queued"),
        detail: z.string().optional().describe("Why it failed"),
      })
      .optional(),
    source: z
      .object({ repo: z.string(), home: z.string(), hosts: z.array(z.string()), has_setup: z.literal(true).optional() })
      .optional()
      .describe("A queued card's repository, with the hosts that can check it out while its home is absent"),
    breaker: breakerView.shape.name.optional(),
    hold: holdView.optional(),
    wake_at: z.int().optional(),
    retry: z.object({ at: z.int(), error: text }).optional(),
    waiting_on: z.object({ count: z.int(), first: cardBrief }).optional(),
    placement: z
      .object({ host: z.string(), labels: z.array(z.string()), gates: z.array(text) })
      .partial()
      .optional()
      .describe("What a queued card needs of its host"),
    run: z
      .object({
        id: z.int(),
        phase: text,
        claimed_by: z.string(),
        host: z.string().optional().describe("Unless it is the server"),
        activity: text,
        asking: z.string().optional(),
        silent_since: z.int().optional().describe("Only while its worker is unusually silent"),
        judge_down: z.literal(true).optional(),
      })
      .optional(),
  })
  .meta({ id: "CardFace" });
export type CardFace = z.output<typeof cardFace>;

export const whyView = z
  .object({
    code: z.string(),
    moving: z.boolean().describe("Nothing is wrong, and nobody need act"),
    reason: z.string(),
    who: text.describe("Who can move the card"),
    how: text.describe("What they should do"),
    command: text.describe("The same, as a command"),
    cards: z.array(z.string()).describe("Cards that stand in the way"),
  })
  .meta({ id: "Why" });
export type WhyView = z.output<typeof whyView>;

/** An unfinished child of a card under review, as that card's approval would leave it. */
export const sequel = z.object({
  id: z.string(),
  title: z.string(),
  assignee: z.string().nullable(),
  obstacle: z.string().nullable().describe("Why it would not start; null if it would"),
  queued: z.boolean().describe("It would start once a slot is free"),
});
export type Sequel = z.output<typeof sequel>;
