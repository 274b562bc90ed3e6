import { readGates } from "@/lib/cards";
import { policyOf } from "@/lib/cards/boards";
import type { Actor } from "@/lib/model/access";
import type { JobSpec } from "@/lib/model/jobs";
import { jobJson } from "@/lib/model/json-columns";
import { actorBehind } from "@/lib/people/credentials";
import type { Context } from "@/lib/platform/context";
import type { Job } from "@/lib/platform/db";
import { spawnsWorkers, whyNoHostConfines } from "@/lib/runs/lanes";
import { scriptProblem } from "./script";
import { kindOf } from "./store";

export async function laneOf(ctx: Context, slug: string, spec: JobSpec): Promise<string | null> {
  return spec.lane ?? policyOf(await ctx.db.board.findUniqueOrThrow({ where: { slug } })).default_assignee;
}

/** Why the work could not start now, if it could not. It is found without spending a model call. */
export async function findProblem(ctx: Context, slug: string, spec: JobSpec): Promise<string | null> {
  const missing = spec.script && scriptProblem(ctx.app.home, spec.script);
  if (missing) return missing;
  if (spec.card?.gates?.length)
    return (await readGates(ctx, spec.card.gates)).problems.find(({ removed }) => removed)?.message ?? null;
  if (kindOf(spec) !== "prompt") return null;
  const name = await laneOf(ctx, slug, spec);
  if (name === null) return "It names no lane to answer its prompt, and its board has no default assignee.";
  const lane = await ctx.db.lane.findUnique({ where: { name } });
  if (!lane) return `There is no lane "${name}".`;
  return spawnsWorkers(lane) ? null : `The lane "${name}" is manual, and cannot answer a prompt.`;
}

/** Why no host can confine this step of a job. It then waits, since that may be mended within its window. */
export async function whyStepWaits(ctx: Context, slug: string, spec: JobSpec, step: string): Promise<string | null> {
  if (step === "script") return whyNoHostConfines(ctx, null);
  const name = step === "prompt" && (await laneOf(ctx, slug, spec));
  const lane = name && (await ctx.db.lane.findUnique({ where: { name } }));
  return lane && spawnsWorkers(lane) ? whyNoHostConfines(ctx, lane) : null;
}

/**
 * The actor that a job runs as: the person who confirmed it, with no more permissions than its creator had. Null once
 * that person has lost access to the job's board.
 */
export async function authorityOf(ctx: Context, job: Job): Promise<Actor | null> {
  const actor = await actorBehind(ctx.db, job.ownerId, job.boardSlug);
  if (!actor) return null;
  const given = jobJson.permissions.read(job);
  return { ...actor, permissions: actor.permissions.filter((permission) => given.includes(permission)) };
}
