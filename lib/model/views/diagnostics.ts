import { z } from "zod";
import { SEVERITIES } from "../severities";
import { STATUSES } from "../statuses";

const DIAGNOSTIC_KINDS = [
  "hallucinated_cards",
  "prose_phantom_refs",
  "triage_aux_unavailable",
  "repeated_failures",
  "repeated_crashes",
  "review_dependency_deadlock",
  "stuck_in_blocked",
  "block_unblock_cycling",
  "stranded_in_ready",
  "support_card_deadlock",
  "unknown_assignee",
  "cancelled_parent",
  "no_host",
  "unlanded",
  "landing_failed",
] as const;

const fixView = z.object({
  kind: z.string(),
  label: z.string(),
  payload: z.record(z.string(), z.unknown()).describe("The operation's input"),
  suggested: z.boolean(),
  operation: z
    .enum([
      "cards.archive",
      "cards.comment",
      "cards.edit",
      "cards.land",
      "cards.link",
      "cards.move",
      "cards.place",
      "cards.promote",
      "cards.reassign",
      "cards.reopenReview",
      "cards.unblock",
      "cards.unlink",
      "fleet.resume",
    ])
    .nullable()
    .describe("Null for what can only be done in a shell on the server"),
  asks: z.enum(["assignee", "reason", "body", "summary"]).nullable().describe("An input that the caller must add"),
  command: z.string(),
});
export type FixView = z.output<typeof fixView>;

const diagnosticView = z
  .object({
    kind: z.enum(DIAGNOSTIC_KINDS),
    severity: z.enum(SEVERITIES),
    title: z.string(),
    detail: z.string(),
    actions: z.array(fixView),
    first_seen_at: z.int(),
    last_seen_at: z.int(),
    count: z.int(),
    run_id: z.int().nullable(),
    data: z.record(z.string(), z.unknown()),
  })
  .meta({ id: "Diagnostic" });
export type DiagnosticView = z.output<typeof diagnosticView>;

export const diagnosedCard = z.object({
  task_id: z.string(),
  title: z.string(),
  status: z.enum(STATUSES),
  assignee: z.string().nullable(),
  diagnostics: z.array(diagnosticView),
  board: z.string(),
});
export type DiagnosedCard = z.output<typeof diagnosedCard>;
