import { z } from "zod";
import { Refusal } from "@/lib/model/errors";
import * as field from "@/lib/model/fields";
import { JOB_STATES } from "@/lib/model/job-words";
import { jobRef } from "@/lib/model/jobs";
import { firingView, type JobView, jobView } from "@/lib/model/views/jobs";
import { boardScope, read } from "@/lib/platform/context";
import { movesOnJob } from "./moves";
import { loadJob } from "./store";
import { shortened, toFiringViews, toJobView, underWay } from "./view";

export const listJobs = read({
  summary: "List jobs, oldest first",
  route: "GET /jobs",
  access: ["read"],
  input: z.strictObject({
    board: field.boardSlug.optional(),
    state: z.enum(JOB_STATES).optional().describe("Omitted, all but the removed"),
  }),
  output: z.array(jobView),
  async run(ctx, { board, state }) {
    const where = { ...boardScope(ctx.actor, board), state: state ?? { not: "removed" } };
    const views: JobView[] = [];
    for (const job of await ctx.db.job.findMany({ where, orderBy: { createdAt: "asc" } })) {
      views.push(await toJobView(ctx, job));
    }
    return views;
  },
});

export const showJob = read({
  summary: "Show a job",
  route: "GET /jobs/{job}",
  access: ["read"],
  input: z.strictObject({ job: jobRef }),
  output: jobView,
  async run(ctx, { job: ref }) {
    const job = await loadJob(ctx, ref);
    return { ...(await toJobView(ctx, job)), under_way: await underWay(ctx, job), moves: await movesOnJob(ctx, job) };
  },
});

export const listFirings = read({
  summary: "List a job's records, newest first, with their output shortened",
  route: "GET /jobs/{job}/firings",
  access: ["read"],
  input: z.strictObject({
    job: jobRef,
    before: field.rowId.optional().describe("The id of the last record of the page before"),
    limit: z.int().min(1).max(500).default(50),
  }),
  output: z.array(firingView),
  async run(ctx, { job, before, limit }) {
    const where = { jobId: (await loadJob(ctx, job)).id, id: { lt: before } };
    const firings = await ctx.db.firing.findMany({ where, orderBy: { id: "desc" }, take: limit });
    return toFiringViews(ctx, firings.map(shortened));
  },
});

export const showFiring = read({
  summary: "Show one record of a job, with its whole output",
  route: "GET /jobs/{job}/output",
  access: ["read"],
  input: z.strictObject({ job: jobRef, firing_id: field.rowId.optional().describe("Omitted, the last that ran") }),
  output: firingView,
  async run(ctx, { job: ref, firing_id: id }) {
    const job = await loadJob(ctx, ref);
    const where = { jobId: job.id, ...(id ? { id } : { state: "ran" }) };
    const [view] = await toFiringViews(ctx, await ctx.db.firing.findMany({ where, orderBy: { id: "desc" }, take: 1 }));
    if (!view) throw new Refusal("not_found", `"${job.name}" has ${id ? `no record ${id}` : "not run yet"}.`);
    return view;
  },
});
