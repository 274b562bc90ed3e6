import { z } from "zod";
import * as field from "./fields";
import { CONSEQUENCES, STATUSES } from "./statuses";

const QUESTION_TYPES = ["text", "long_text", "number", "date", "url", "choice", "choices", "checkbox"] as const;
export type QuestionType = (typeof QUESTION_TYPES)[number];

export const MOST_FILES = 20;

export function hasOptions(type: QuestionType): boolean {
  return type === "choice" || type === "choices";
}

const questionKey = z
  .string()
  .regex(/^[\p{L}\p{N}][\p{L}\p{M}\p{N}_]{0,63}$/u, "must be 1 to 64 letters, digits or _")
  .describe("Names its answer");

export const question = z.strictObject({
  key: questionKey,
  label: field.label,
  type: z.enum(QUESTION_TYPES).default("text"),
  required: z.boolean().default(false).describe("A required checkbox must be ticked"),
  help: z.string().trim().max(1000).default(""),
  options: z.array(field.label).max(100).default([]).describe("For choice and choices"),
});
export type Question = z.output<typeof question>;

export const answer = z.union([field.note, z.number(), z.boolean(), z.array(field.label).max(100), z.null()]);
export type Answer = z.output<typeof answer>;

export const formView = z
  .object({
    name: z.string(),
    board: z.string(),
    title: z.string(),
    description: z.string(),
    fields: z.array(question),
    lane: z.string().nullable().describe("Null leaves its requests to be routed"),
    repo: z.string().nullable().describe("Null leaves it to the board"),
    gates: z.array(z.string()),
    consequence: z.enum(CONSEQUENCES).nullable().describe("Null leaves it to the board"),
    path: z.string().describe("The page to share"),
  })
  .meta({ id: "Form" });
export type FormView = z.output<typeof formView>;

/** All that the default form asks, besides what is wanted. */
export const DONE_WHEN: Question = {
  key: "done_when",
  label: "How will you know that it is done?",
  type: "long_text",
  required: false,
  help: "What you would look at, or try, before saying yes.",
  options: [],
};

const REQUEST_STATES = ["waiting", "working", "needs_you", "on_hold", "done", "cancelled"] as const;
export type RequestState = (typeof REQUEST_STATES)[number];

export const requestView = z
  .object({
    id: z.string(),
    seq: z.int().describe("Give the last one as `before`, for the next page"),
    board: z.string(),
    title: z.string(),
    status: z.enum(STATUSES),
    status_since: z.int(),
    state: z.enum(REQUEST_STATES),
    words: z.string().describe("Where it stands, in plain words"),
    question: z.string().nullable().describe("What the requester is asked. Unblocking the card answers it"),
    result: z.string().nullable(),
    result_is_output: z.boolean().describe("A command printed it, so it is not Markdown"),
    reason: z.string().nullable().describe("Why it was closed without being done"),
    files: z.array(z.object({ id: z.int(), filename: z.string() })).describe("What the finished work produced"),
    history: z.array(z.object({ at: z.int(), words: z.string() })).describe("The latest steps, oldest first"),
    created_at: z.int(),
  })
  .meta({ id: "Request" });
export type RequestView = z.output<typeof requestView>;
