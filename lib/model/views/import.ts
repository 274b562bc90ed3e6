import { z } from "zod";

export const IMPORTED_THINGS = ["cards", "links", "comments", "runs", "events", "attachments", "logs"] as const;

const count = z.object({
  source: z.int(),
  added: z.int(),
  already: z.int().describe("Carried by an earlier import"),
  missing: z.int(),
});

const noteKind = z.enum(["left_out", "changed", "check"]);
export type NoteKind = z.output<typeof noteKind>;

export const importReport = z
  .object({
    source: z.string(),
    dry_run: z.boolean(),
    complete: z.boolean().describe("Every board and jobs.json could be read, and all counts match"),
    boards: z.array(
      z.object({
        board: z.string(),
        source_board: z.string(),
        paused: z.boolean(),
        archived: z.boolean(),
        counts: z.record(z.enum(IMPORTED_THINGS), count),
        renamed: z.record(z.string(), z.string()).describe("The id here of each card that could not keep its own"),
      }),
    ),
    lanes: z.array(z.object({ name: z.string(), state: z.enum(["proposed", "exists"]) })),
    jobs: z.array(
      z.object({ name: z.string(), id: z.string().nullable(), state: z.enum(["added", "already", "left_out"]) }),
    ),
    notes: z.array(
      z.object({ kind: noteKind, board: z.string().nullable(), task_id: z.string().nullable(), message: z.string() }),
    ),
    more_notes: z.int().describe("Those past the first 1,000 of their kind"),
  })
  .meta({ id: "ImportReport" });
export type ImportReport = z.output<typeof importReport>;
export type BoardReport = ImportReport["boards"][number];
