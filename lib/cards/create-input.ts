import { z } from "zod";
import { completionContract, gateCommand, goalContract } from "@/lib/model/checks";
import * as field from "@/lib/model/fields";
import { LIMITS } from "@/lib/model/limits";
import { BLOCK_KINDS, CLEARERS, CONSEQUENCES, EFFORTS } from "@/lib/model/statuses";
import { hostLabels } from "@/lib/model/views/hosts";

const cardIds = z.array(field.cardId).refine((ids) => ids.length <= LIMITS.parents, {
  error: `is over the limit of ${LIMITS.parents.toLocaleString("en")} cards`,
  params: field.OVER_LIMIT,
});

export const newCard = z.strictObject({
  title: field.title,
  body: field.body.nullish(),
  assignee: field.name.nullish(),
  parents: cardIds.default([]).describe("Cards that must succeed first"),
  related: cardIds.default([]).describe("Cards to link to without waiting for them"),
  tenant: field.label.nullish(),
  priority: field.priority.default(0),
  idempotency_key: field.label.optional().describe("If an unarchived card on the board has it, that card is returned"),
  created_by: field.label.optional().describe("A label kept beside the real author"),

  triage: z.boolean().default(false).describe("Hold the card until someone promotes it"),
  reference: z.boolean().default(false).describe("A card to be read, which can never be claimed"),
  initial_status: z.enum(["running", "blocked"]).default("running").describe("running only means: not held"),
  block_reason: field.requiredNote.optional(),
  block_kind: z.enum(BLOCK_KINDS).exclude(["dependency"]).default("needs_input"),
  block_clearer: z.enum(CLEARERS).optional(),

  review: z.boolean().nullish().describe("Whether a reviewer must approve; the board decides if omitted"),
  gates: z
    .array(gateCommand)
    .max(20)
    .default([])
    .describe("Each the name of a gate, or from an orchestrator a shell line"),
  probes: z
    .array(gateCommand)
    .max(20)
    .default([])
    .describe("Shell lines that check what the worker left running. They run in its workspace, and not at the landing"),
  gate_timeout: field.duration.optional().describe("For the shell lines; 5 minutes if omitted"),
  consequence: z.enum(CONSEQUENCES).optional().describe("Raises the board's"),
  completion_contract: completionContract.nullish().describe("GitHub's required checks must pass on the pull request"),
  goal_mode: z.boolean().default(false).describe("Keep working, turn after turn, until the checks say that it is done"),
  goal: goalContract.optional().describe("The contract that a judge reads"),
  goal_max_turns: z.int().min(1).max(1000).nullish().describe("20 if omitted"),
  max_tokens: z.int().min(1).max(2_000_000_000).nullish().describe("For the card with its descendants"),
  max_usd: z.number().positive().nullish(),
  verifier: z
    .boolean()
    .default(false)
    .describe('Its hand-off must set metadata.gate to "pass" or "fail"; only a pass opens its children'),
  reviews: field.cardId
    .optional()
    .describe("Makes it a verifier and a child of that card, which a failing verdict sends back"),
  watchers: z.array(field.name).max(100).default([]).describe("People to tell when it is finished"),
  workspace_kind: z
    .enum(["scratch", "dir", "worktree"])
    .optional()
    .describe("If omitted, a checkout of the board's repository, or else scratch"),
  repo: field.boardSlug.nullish().describe("The name of the repository that it gets a checkout of"),
  branch: field.label.nullish().describe("A worktree's branch; wt/ID if omitted"),
  workspace_path: field.absolutePath.nullish(),
  host_labels: hostLabels.default([]).describe("Only a host with all of them runs the card. Its name counts as one"),
  keep_processes: z.boolean().default(false).describe("After a success, leave what the worker started running"),
  max_runtime_seconds: field.duration.nullish(),
  max_retries: z.int().min(1).max(100).nullish().describe("Failures in a row that block the card; 1 means no retry"),
  skills: z.array(field.label).max(100).default([]),
  model: field.label.nullish(),
  provider: field.label.nullish(),
  reasoning_effort: z.enum(EFFORTS).nullish(),
  project: field.label.nullish(),
  session_id: field.label.nullish(),
});
export type NewCard = z.output<typeof newCard>;
