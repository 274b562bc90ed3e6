import { z } from "zod";
import { type CheckView, checkView } from "../checks";
import { PHASES } from "../outcomes";
import { STATUSES } from "../statuses";
import { confinement } from "./confinement";

const text = z.string().nullable();
const time = z.int().nullable();
const json = z.record(z.string(), z.unknown()).nullable();

export const commentView = z
  .object({
    author: z.string(),
    body: z.string(),
    created_at: z.int(),
    id: z.int(),
    author_kind: z.string(),
    author_label: text,
    run_id: z.int().nullable(),
    read_at: time.describe("When a worker was given it"),
    read_by_run_id: z.int().nullable(),
    move: text.describe("The move that this comment is the reason for, such as block or request_changes"),
    version: z.int().describe("An edit names the version that its sender saw"),
    edited_at: time,
    deleted_at: time.describe("A deleted comment has an empty body"),
  })
  .meta({ id: "Comment" });
export type CommentView = z.output<typeof commentView>;

export const eventView = z
  .object({
    kind: z.string(),
    payload: json,
    created_at: z.int(),
    run_id: z.int().nullable(),
    id: z.int().describe("Also the cursor"),
    board: text,
    task_id: text,
    status: z.enum(STATUSES).nullable().describe("The card's new status, when the event is a move"),
    actor: z.string(),
  })
  .meta({ id: "Event" });
export type EventView = z.output<typeof eventView>;

export const runView = z
  .object({
    id: z.int(),
    profile: text.describe("The lane, or the assignee that its card had"),
    step_key: text,
    status: z.string(),
    outcome: text,
    summary: text,
    error: text,
    metadata: json,
    worker_pid: z.int().nullable(),
    started_at: z.int(),
    ended_at: time,
    board: z.string(),
    task_id: text,
    phase: z.enum(PHASES).nullable(),
    turns: z.int(),
    claimed_by: z.string().describe("For a card, who did the work"),
    host: text.describe("Null when no runner supervises the run"),
    note: text,
    last_heartbeat_at: time,
    lease_expires_at: time,
    model: text,
    input_tokens: z.int().nullable().describe("Null, here and in the next three, is unknown"),
    output_tokens: z.int().nullable(),
    cached_tokens: z.int().nullable(),
    cost_usd: z.number().nullable(),
    confinement: confinement.nullable().describe("Of its worker. Null if no runner started one"),
    stopping: z.boolean().describe("It has ended, but its processes are not yet known to be gone"),
  })
  .meta({ id: "Run" });
export type RunView = z.output<typeof runView>;

export const attachmentView = z
  .object({
    id: z.int(),
    filename: z.string(),
    content_type: z.string(),
    size: z.int(),
    uploaded_by: z.string(),
    stored_path: text.describe("Shown to admins only"),
    created_at: z.int(),
    task_id: z.string(),
    sha256: z.string(),
    author_label: text,
    artifact: z.boolean(),
    run_id: z.int().nullable(),
    url: z.string(),
  })
  .meta({ id: "Attachment" });
export type AttachmentView = z.output<typeof attachmentView>;

export const artifactView = z.object({
  attachment_id: z.int(),
  filename: z.string(),
  content_type: z.string(),
  size: z.int(),
  sha256: z.string(),
});
export type ArtifactView = z.output<typeof artifactView>;

export type { CheckView };

const changedFile = z.object({
  path: z.string(),
  renamed_from: text,
  added: z.int().nullable(),
  removed: z.int().nullable(),
  from: z.array(z.string()).optional().describe("The parents whose unlanded work changes it"),
  own: z.boolean().optional().describe("With `from`: whether the card changes it too"),
});

const sinceView = z.object({
  commit: z.string(),
  diff_id: z.int().nullable(),
  reviewers: z.array(z.string()).optional().describe("Those for whom that commit is the last that they decided on"),
});

export const changesView = z.object({
  branch: z.string(),
  base: z.string().describe("Where the commit leaves the target"),
  commit: z.string(),
  file_count: z.int(),
  files: z.array(changedFile).describe("The first 2,000. A binary file has no line counts"),
  diff_id: z.int().nullable().describe("The attachment that holds what landing would add; null if that is nothing"),
  truncated: z.boolean(),
  since: sinceView.nullish().describe("What changed since the last hand-off that was reviewed"),
  since_earlier: z.array(sinceView).optional().describe("The same, for reviewers who last saw an earlier one"),
  target: z.object({ branch: z.string(), commit: z.string() }).optional().describe("As it was at the hand-off"),
  own_file_count: z.int().optional().describe("Without the files that only its parents change"),
  carries: z
    .array(z.object({ card: z.string(), commit: z.string() }))
    .optional()
    .describe("Parents' unlanded commits, which would land with it"),
  conflicts: z.array(z.string()).optional().describe("Files in which it conflicts with the target"),
  left_out: z.array(z.string()).optional().describe("Files of the worker's that git ignores. The first 20"),
  left_out_count: z.int().optional(),
});
export type ChangesView = z.output<typeof changesView>;

export const handoffView = z
  .object({
    id: z.int(),
    run_id: z.int().nullable(),
    kind: z.string(),
    accepted: z.boolean().describe("False if it did not pass its checks"),
    hash: z.string(),
    submitted_by: z.string(),
    created_at: z.int(),
    summary: text,
    result: text,
    metadata: json,
    artifacts: z.array(artifactView),
    checks: z.array(checkView),
    changes: changesView.nullable().describe("For a worktree"),
  })
  .meta({ id: "Handoff" });
export type HandoffView = z.output<typeof handoffView>;

export const handoffContent = handoffView.pick({
  summary: true,
  result: true,
  metadata: true,
  artifacts: true,
  checks: true,
  changes: true,
});
export type HandoffContent = z.output<typeof handoffContent>;
