import { isAbsolute } from "node:path";
import { Refusal } from "@/lib/model/errors";
import { firstLine } from "@/lib/model/format";
import { DEFAULT_JOB, type JobSpec, type NewJob } from "@/lib/model/jobs";
import { given } from "@/lib/model/json";
import { parseZone } from "@/lib/model/schedules";
import { type Context, forbid, readSetting, requirePermission } from "@/lib/platform/context";
import { requireAddress } from "@/lib/platform/outbox";
import { hasScript, kindOf, loadLiveJob } from "./store";

export interface Authoring {
  /** The command is Muster's own, from a built-in blueprint. */
  trusted?: boolean;
}

const NAME_CHARACTERS = 60;

/** Fills in what a new job leaves out. */
export async function withDefaults(ctx: Context, job: NewJob): Promise<JobSpec> {
  const work = { ...DEFAULT_JOB, ...given(job), schedule: job.schedule };
  const name = work.card?.title ?? work.prompt ?? work.script ?? work.command ?? work.skills.join(", ");
  const { timezone } = await readSetting(ctx, "job_defaults");
  return {
    name: firstLine(name, NAME_CHARACTERS),
    timezone: timezone ?? Intl.DateTimeFormat().resolvedOptions().timeZone,
    // A card is wanted for each due time; two runs of one script at once seldom are.
    overlap: kindOf(work) === "card" ? "allow" : "skip",
    ...work,
  };
}

/** Checks only what differs from `before`, so that an editor needs no permission for what was there already. */
export async function checkSpec(
  ctx: Context,
  board: string,
  spec: JobSpec,
  before: Partial<JobSpec>,
  { trusted }: Authoring,
): Promise<JobSpec> {
  requireOneKind(spec);
  const sets = (key: keyof JobSpec): boolean => spec[key] !== null && spec[key] !== before[key];
  if (sets("command") && !trusted) requirePermission(ctx.actor, ["install"], "give a job a shell line");
  if (sets("script") || sets("workdir")) requirePermission(ctx.actor, ["route"], "give a job a script or a folder");
  if (ctx.actor.kind === "run" && (sets("model") || sets("provider")))
    throw forbid("An agent cannot pin a job's model.");
  const addresses = async (key: "deliver" | "failure_deliver"): Promise<string[]> => {
    const checked = new Set<string>();
    for (const to of spec[key]) checked.add(before[key]?.includes(to) ? to : await requireAddress(ctx, to, key, board));
    return [...checked];
  };
  const sources = new Set<string>();
  for (const ref of spec.context_from) {
    sources.add(ref === "self" || before.context_from?.includes(ref) ? ref : await sourceId(ctx, board, ref));
  }
  return {
    ...spec,
    timezone: sets("timezone") ? parseZone(spec.timezone) : spec.timezone,
    deliver: await addresses("deliver"),
    failure_deliver: await addresses("failure_deliver"),
    context_from: [...sources],
  };
}

function requireOneKind(spec: JobSpec): void {
  const refuse = (message: string, field: string): never => {
    throw new Refusal("invalid", message, { field });
  };
  if (spec.card && (spec.prompt !== null || hasScript(spec))) {
    refuse("A job that makes a card has no prompt or script of its own. Put that in the card's body.", "card");
  }
  if (kindOf(spec) === "script" && !hasScript(spec))
    refuse("Give the job a card, a prompt, a skill or a script.", "prompt");
  if (spec.script !== null && spec.command !== null) refuse("Give a script or a command, not both.", "command");
  if (spec.script && (isAbsolute(spec.script) || /(^|\/)\.\.(\/|$)|\0/.test(spec.script))) {
    refuse("A script is named from the data folder's scripts folder, such as probe.sh.", "script");
  }
  if (spec.only_changes && !hasScript(spec))
    refuse("Only a script's output can be watched for changes.", "only_changes");
  if (spec.provider && !spec.model) refuse("A provider needs a model.", "provider");
}

async function sourceId(ctx: Context, board: string, ref: string): Promise<string> {
  const source = await loadLiveJob(ctx, ref);
  if (source.boardSlug === board) return source.id;
  throw new Refusal("invalid", `The job "${ref}" is on another board.`, { field: "context_from" });
}
