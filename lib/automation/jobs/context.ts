import { clip, plural } from "@/lib/model/format";
import type { JobSpec } from "@/lib/model/jobs";
import { type Context, readSetting } from "@/lib/platform/context";
import type { Firing, Job } from "@/lib/platform/db";
import { specOf } from "./store";

const CONTEXT_CHARACTERS = 32_000;

/**
 * A job's own choice of model wins, then the default for jobs, both read when it fires. Null leaves the choice to the
 * lane.
 */
export async function pinsOf(ctx: Context, spec: JobSpec): Promise<Pick<JobSpec, "model" | "provider">> {
  const { model, provider } = spec.model === null ? await readSetting(ctx, "job_defaults") : spec;
  return { model, provider };
}

/** Other jobs' last output, the request that fired this one, and what its script printed. */
export async function contextSections(ctx: Context, job: Job, firing: Firing): Promise<string[]> {
  const parts: [heading: string, text: string | null | undefined, rest?: string][] = [];
  for (const ref of specOf(job).context_from) {
    const last = await ctx.db.firing.findFirst({
      where: { jobId: ref === "self" ? job.id : ref, outcome: { in: ["ok", "failed", "pending"] } },
      orderBy: { id: "desc" },
      include: { job: { select: { name: true } } },
    });
    const what = last?.outcome === "failed" && !last.cardId ? "failure" : "output";
    parts.push([
      `The last ${what} of the job ${last?.job.name}`,
      last?.output ?? last?.reason,
      `muster cron output ${last?.jobId} ${last?.id}`,
    ]);
  }
  parts.push(
    ["The request that started this run", firing.context],
    ["What the job's script printed", firing.scriptOutput],
  );
  return parts.flatMap(([heading, text, rest]) => {
    if (!text) return [];
    const mark = (count: number): string =>
      `…\n[${plural(count, "more character")} did not fit. \`${rest}\` prints all.]`;
    // What this very firing was given can be had nowhere else, so it is not cut.
    const shown = rest ? clip(text, CONTEXT_CHARACTERS, { mark }) : text;
    // Quoted, so that no line of it can pass for a heading of ours.
    return `## ${heading}\n\n${shown.replace(/^/gm, "> ")}`;
  });
}

/** A script reads its context as it was written, since it is a program and not a model. */
export async function scriptInput(ctx: Context, job: Job, firing: Firing): Promise<string> {
  const parts: string[] = [];
  for (const ref of specOf(job).context_from) {
    const where = { jobId: ref === "self" ? job.id : ref, OR: [{ outcome: "ok" }, { cardId: { not: null } }] };
    const last = await ctx.db.firing.findFirst({ where, orderBy: { id: "desc" }, select: { output: true } });
    if (last?.output) parts.push(`${last.output}\n`);
  }
  return parts.join("") + (firing.context ?? "");
}
