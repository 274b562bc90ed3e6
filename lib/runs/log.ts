import { z } from "zod";
import * as field from "@/lib/model/fields";
import { read } from "@/lib/platform/context";
import { RunLog } from "@/lib/platform/run-logs";
import { loadVisibleRun } from "./list";

const MAX_READ_BYTES = 1024 * 1024;

export const readRunLog = read({
  summary: "Read part of a run's log",
  route: "GET /runs/{run_id}/log",
  access: ["read"],
  input: z.strictObject({
    run_id: field.rowId,
    offset: z.int().default(0).describe("In bytes; a negative one counts from the end"),
    limit: z.int().min(4).max(MAX_READ_BYTES).default(MAX_READ_BYTES),
  }),
  output: z.object({
    text: z.string(),
    offset: z.int(),
    next_offset: z.int(),
    size: z.int().describe("Bytes ever written"),
    finished: z.boolean().describe("Nothing more will be written"),
  }),
  async run(ctx, { run_id: id, offset, limit }) {
    const run = await loadVisibleRun(ctx, id);
    return { ...new RunLog(ctx.app.home, run).read(offset, limit), finished: run.releasedAt !== null };
  },
});
