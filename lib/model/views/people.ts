import { z } from "zod";
import { ACTOR_KINDS, PERMISSIONS, ROLES } from "../access";

export const personView = z
  .object({
    name: z.string(),
    roles: z.array(z.enum(ROLES)),
    boards: z.array(z.string()).nullable().describe("Null for every board"),
    has_password: z.boolean(),
    disabled: z.boolean(),
    created_at: z.int(),
  })
  .meta({ id: "Person" });
export type PersonView = z.output<typeof personView>;

export const tokenView = z
  .object({
    id: z.int(),
    person: z.string(),
    label: z.string().nullable(),
    board: z.string().nullable(),
    tenant: z.string().nullable(),
    created_at: z.int(),
    expires_at: z.int().nullable(),
  })
  .meta({ id: "Token" });
export type TokenView = z.output<typeof tokenView>;

export const selfView = z.object({
  id: z.string().describe("Stays the same when the name changes"),
  kind: z.enum(ACTOR_KINDS),
  name: z.string(),
  roles: z.array(z.enum(ROLES)),
  permissions: z.array(z.enum(PERMISSIONS)),
  boards: z.array(z.string()).nullable(),
  has_password: z.boolean(),
  tenant: z.string().nullable(),
  card: z.string().nullable().describe("For a run's token"),
  run_id: z.int().nullable(),
  subject: z.string().nullable().describe("What that run works on: a card, a job or a conversation"),
});
export type SelfView = z.output<typeof selfView>;

const ATTENTION_KINDS = [
  "review",
  "question",
  "breaker",
  "permission",
  "proposal",
  "job",
  "docs",
  "mention",
  "watched",
  "assigned",
  "triage",
  "unassigned",
  "unroutable",
  "unplaced",
  "orphaned",
  "alert",
  "notice",
] as const;
export type AttentionKind = (typeof ATTENTION_KINDS)[number];

export const attentionView = z
  .object({
    id: z.int(),
    kind: z.enum(ATTENTION_KINDS),
    board: z.string().nullable(),
    task_id: z.string().nullable(),
    title: z.string(),
    detail: z.string().nullable(),
    role: z.enum(ROLES),
    person: z.string().nullable().describe("Addressed to this person, besides the role"),
    link: z.string().nullable().describe("The page that deals with it, if it has no card"),
    also: z
      .array(z.object({ id: z.int(), kind: z.enum(ATTENTION_KINDS), detail: z.string().nullable() }))
      .describe("What else the same card needs"),
    created_at: z.int(),
  })
  .meta({ id: "Attention" });
export type AttentionView = z.output<typeof attentionView>;
