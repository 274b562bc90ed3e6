import { z } from "zod";
import { MODEL_APIS, MODEL_ROLES, OUTLOOKS, type Outlook } from "../orchestration";

const text = z.string().nullable();

const plannedCard = z
  .object({
    key: z.string(),
    id: text.describe("Null until the card exists"),
    title: z.string(),
    assignee: text,
    parents: z.array(z.string()).describe("Keys in this graph, or ids of other cards"),
    outlook: z.enum(Object.keys(OUTLOOKS) as Outlook[]),
  })
  .meta({ id: "PlannedCard" });
export type PlannedCard = z.output<typeof plannedCard>;

export const graphView = z.object({
  dry_run: z.boolean(),
  cards: z.array(plannedCard),
  starts: z.array(z.string()).describe("The keys of the cards that start as soon as a slot is free"),
  unknown_assignees: z.array(z.string()).describe("Names that are neither a lane nor a person"),
  warnings: z.array(z.string()),
});
export type GraphView = z.output<typeof graphView>;

export const modelView = z
  .object({
    name: z.string(),
    api: z.enum(MODEL_APIS),
    base_url: text.describe("Null for the provider's own address"),
    model_id: z.string(),
    key_variable: text,
    key_set: z.boolean().describe("The server's environment has a value for that variable"),
    input_price: z.number().nullable(),
    output_price: z.number().nullable(),
    max_output_tokens: z.int().nullable().describe("Null for the default of its API"),
    roles: z.array(z.enum(MODEL_ROLES)),
  })
  .meta({ id: "Model" });
export type ModelView = z.output<typeof modelView>;

export const modelUsage = z.object({
  input_tokens: z.int().nullable(),
  output_tokens: z.int().nullable(),
  cost_usd: z.number().nullable().describe("Null unless both the tokens and the prices are known"),
});
export type ModelUsage = z.output<typeof modelUsage>;

const PROPOSAL_KINDS = ["specify", "decompose"] as const;
export type ProposalKind = (typeof PROPOSAL_KINDS)[number];

export const PROPOSAL_STATUSES = ["open", "accepted", "declined", "superseded", "failed"] as const;
export type ProposalStatus = (typeof PROPOSAL_STATUSES)[number];

/** The statuses of a card that nobody is working on or has finished, and that has no appointed time. */
export const PLANNABLE_STATUSES: readonly string[] = ["triage", "todo", "ready", "blocked"];

export const proposalView = z
  .object({
    id: z.int(),
    board: z.string(),
    task_id: z.string(),
    kind: z.enum(PROPOSAL_KINDS),
    status: z.enum(PROPOSAL_STATUSES),
    stale: z.boolean().describe("It is open, but the card has changed, so it can only be declined"),
    title: text.describe("The card's new title; null leaves it"),
    body: text,
    assignee: text,
    rationale: text,
    cards: z.array(plannedCard.extend({ body: text })).describe("New cards, which the card will wait for"),
    outlook: plannedCard.shape.outlook.nullable().describe("While it is open: what accepting does to the card itself"),
    warnings: z.array(z.string()),
    error: text,
    model: z.string(),
    usage: modelUsage,
    requested_by: z.string(),
    created_at: z.int(),
    decided_by: text,
    decided_at: z.int().nullable(),
  })
  .meta({ id: "Proposal" });
export type ProposalView = z.output<typeof proposalView>;
