import { Refusal } from "@/lib/model/errors";
import { templateFacts } from "@/lib/model/job-facts";
import { eventJson } from "@/lib/model/json-columns";
import type { Context, SeenGuard } from "@/lib/platform/context";
import type { Job } from "@/lib/platform/db";
import { hashOf } from "./plan";
import { loadJob, specOf } from "./store";
import { toJobView, underWay } from "./view";

export const jobGuard: SeenGuard<{ job: string }> = {
  async look(ctx, { job: ref }) {
    const job = await loadJob(ctx, ref);
    const view = await toJobView(ctx, job);
    const facts = { ...view, ...templateFacts(view.card), under_way: await underWay(ctx, job) };
    return { subject: `The job "${job.name}"`, facts };
  },
  says: {
    state: ({ saw, now }) => `it went from ${saw} to ${now}`,
    hash: () => "someone has edited it",
    last: () => "it has a newer record, or its last one has moved on",
    webhook: ({ now }) => `its webhook has been turned ${now ? "on" : "off"}`,
    under_way({ now }) {
      const runs = now as number[];
      return runs.length === 0 ? "that run has ended" : `what is under way now is run ${runs.join(" and run ")}`;
    },
  },
};

/** Whoever read a request may have read it before someone else rewrote it, so they must say which version they mean. */
export async function requireUnrewritten(ctx: Context, job: Job): Promise<void> {
  const events = await ctx.db.event.findMany({
    where: { kind: { in: ["job_requested", "job_scheduled", "job_confirmed"] }, createdAt: { gte: job.createdAt } },
    orderBy: { id: "desc" },
  });
  const [last, earlier] = events.filter((event) => eventJson.payload.read(event)?.job === job.id);
  if (!last || earlier?.kind !== "job_requested" || last.actor === ctx.actor.name) return;
  const hash = hashOf(job.boardSlug, specOf(job));
  const message = `${last.actor} has changed "${job.name}" while it waited. Read its plan, and confirm it with its hash, ${hash}.`;
  throw new Refusal("conflict", message, { field: "hash" });
}
