import { z } from "zod";

export const SKILLS_PATH = "/learn/skills";

export function patchReviewPath(id: number): string {
  return `/review?patch=${id}`;
}

const PATCH_STATUSES = [
  "open",
  "applying",
  "applied",
  "reverting",
  "reverted",
  "declined",
  "superseded",
  "dropped",
] as const;
export type PatchStatus = (typeof PATCH_STATUSES)[number];

export const patchBrief = z
  .object({
    id: z.int(),
    target: z.string(),
    status: z.enum(PATCH_STATUSES),
    hash: z.string().describe("Of the target and both contents. An approval names it"),
    board: z.string(),
    tenant: z.string().nullable(),
    task_id: z.string().nullable(),
    conversation: z.string().nullable(),
    reason: z.string(),
    reach: z.string().describe("Whom the change would reach"),
    proposed_by: z.string(),
    created_at: z.int(),
    decided_by: z.string().nullable(),
    decided_at: z.int().nullable(),
    reverted_by: z.string().nullable(),
    reverted_at: z.int().nullable(),
    note: z.string().nullable().describe("Why it was declined, or why its file could not be written"),
  })
  .meta({ id: "PatchBrief" });
export type PatchBrief = z.output<typeof patchBrief>;

export const patchView = patchBrief
  .extend({
    diff: z.string(),
    obstacle: z.string().nullable().describe("Why the caller cannot approve it or, once it is applied, revert it"),
    file_changed: z.boolean().describe("Its file was changed after it was proposed or, once it is applied, written"),
    hidden_characters: z.boolean().describe("It adds characters that a screen does not show"),
  })
  .meta({ id: "Patch" });
export type PatchView = z.output<typeof patchView>;

export const namedFolder = z.object({
  name: z.string(),
  path: z.string(),
  boards: z.array(z.string()).nullable().describe("Whose workers may read it and propose to it; null for every board"),
});
export type NamedFolder = z.output<typeof namedFolder>;

const skillOutcomes = z.object({
  passed: z.int().describe("Through every check and review at the first try"),
  failed_check: z.int(),
  changes_requested: z.int(),
  rejected: z.int(),
  unknown: z.int().describe("Not judged yet, cancelled, or finished with no gate, judge or reviewer"),
});
export type SkillOutcomes = z.output<typeof skillOutcomes>;

const skillVersionView = z.object({
  hash: z.string(),
  current: z.boolean(),
  first_seen_at: z.int().nullable().describe("Null until a run has used it or a patch has touched it"),
  patch: z.int().nullable().describe("The patch that made it, while that is applied"),
  outcomes: skillOutcomes,
  comparison: z
    .enum(["worse", "not_worse", "unknown"])
    .describe("With the last version before it that has enough judged cards"),
  explanation: z.string(),
  kept_by: z.string().nullable(),
});
export type SkillVersionView = z.output<typeof skillVersionView>;

export const skillView = z.object({
  name: z.string(),
  description: z.string().nullable(),
  problem: z.string().nullable().describe("What is wrong with its file"),
  flagged: z.boolean().describe("Its current version did worse than the one before, and nobody has chosen to keep it"),
  versions: z.array(skillVersionView).describe("The current one first"),
});
export type SkillView = z.output<typeof skillView>;

export const memoryView = z.object({
  name: z.string(),
  board: z.string(),
  tenant: z.string().nullable().describe("Null if it is for the whole board"),
  text: z.string(),
});
export type MemoryView = z.output<typeof memoryView>;
