import { type Command, Option } from "@commander-js/extra-typings";
import { CATCH_UPS, OVERLAPS } from "@/lib/model/job-words";
import type { JobSpec } from "@/lib/model/jobs";
import { LIMITS } from "@/lib/model/limits";
import { CONSEQUENCES, EFFORTS } from "@/lib/model/statuses";
import { bodyFrom, readText } from "../../input/files";
import type { Io } from "../../io";
import { atLeast, integer, list, nullIfNone, orNone, repeated, seconds, usageError } from "../../options";

export type JobOptions = {
  name?: string;
  tz?: string;
  prompt?: string;
  promptFile?: string;
  lane?: string;
  skill?: string[];
  script?: string;
  command?: string;
  onlyChanges?: boolean;
  agent: boolean;
  workdir?: string;
  contextFrom?: string[];
  model?: string;
  provider?: string;
  reasoningEffort?: NonNullable<JobSpec["effort"]> | "default";
  card?: string;
  body?: string;
  bodyFile?: string;
  assignee?: string;
  tenant?: string;
  repo?: string;
  priority?: number;
  triage?: boolean;
  review?: boolean;
  goal?: boolean;
  gate?: string[];
  consequence?: (typeof CONSEQUENCES)[number];
  deliver?: string[];
  failureDeliver?: string[];
  overlap?: JobSpec["overlap"];
  catchUp?: JobSpec["catch_up"];
  window?: number;
  timeout?: number;
  maxFailures?: number;
  repeat?: number | "none";
  yes?: true;
};

export function yesOption(): Option<"-y, --yes"> {
  return new Option("-y, --yes", "confirm the plan without being asked");
}

export function withJobOptions(command: Command): Command<[], JobOptions> {
  return command
    .option("--name <name>", "taken from what it does, unless given")
    .option("--tz <zone>", "such as Europe/Berlin; the default for jobs unless given")
    .addOption(yesOption())
    .optionsGroup("A prompt or a script:")
    .option("--prompt <text>", "say this to a lane, in a fresh conversation")
    .option("--prompt-file <file>", "read the prompt from a file, or - for standard input")
    .option("--lane <name>", "who answers; the board's default assignee unless given")
    .option("--skill <name>", "a skill for the lane; repeatable", list)
    .option("--script <file>", "a file in the scripts folder; before a prompt, its output is context")
    .option("--command <line>", "a shell line in place of a script")
    .option("--no-agent", "run only the script, with no prompt and no model")
    .option("--only-changes", "stay silent while the script's output is what it was last time")
    .option("--no-only-changes", "go on after every run of the script")
    .option("--workdir <path>", "the job's own scratch folder unless given")
    .option("--context-from <job>", "a job whose last output is context, or self; repeatable", list)
    .option("--model <model>", "pin a model; else the default for jobs, and then the lane's")
    .option("--provider <provider>", "the model's provider")
    .addOption(
      new Option("--reasoning-effort <effort>", "how hard the model thinks").choices([...EFFORTS, "default"] as const),
    )
    .optionsGroup("A card:")
    .option("--card <title>", "make this card at each due time; {date} and {time} are filled in")
    .option("--body <text>", "the card's body")
    .option("--body-file <file>", "read the body from a file, or - for standard input")
    .option("--assignee <name>", "a lane or a person")
    .option("--tenant <name>", "whom the work is for")
    .option("--repo <name>", "the repository that it works in; the board's own unless given")
    .option("--priority <number>", "a larger one goes first", integer)
    .option("--triage", "hold each card until someone promotes it")
    .option("--no-triage", "do not hold it")
    .option("--review", "a reviewer must approve the result")
    .option("--no-review", "no reviewer need approve it")
    .option("--goal", "keep working until the checks say that it is done")
    .option("--no-goal", "give it one turn")
    .option("--gate <command>", "a command that must exit 0; repeatable", repeated)
    .addOption(new Option("--consequence <level>", "what a mistake would cost").choices(CONSEQUENCES))
    .optionsGroup("Reports and limits:")
    .option("--deliver <address>", "where output goes; repeatable; inbox unless given; none only keeps it", list)
    .option("--failure-deliver <address>", "where failures go; repeatable", list)
    .addOption(new Option("--overlap <choice>", "when the last run is not finished").choices(OVERLAPS))
    .addOption(new Option("--catch-up <choice>", "which due times to run after an outage").choices(CATCH_UPS))
    .option("--window <duration>", "how late a run may still start; 6h unless given", seconds)
    .option("--timeout <duration>", "how long a run may take; 1h unless given", seconds)
    .option("--max-failures <count>", "failures in a row that pause the job; 3 unless given", atLeast(1))
    .option("--repeat <count>", "stop after this many runs", orNone(atLeast(1)));
}

/** The fields that the flags name. `card` is the job's template so far, which the flags change in part. */
export async function fieldsFrom(io: Io, options: JobOptions, card: JobSpec["card"] = null): Promise<Partial<JobSpec>> {
  const { prompt, promptFile, agent, reasoningEffort } = options;
  if (prompt !== undefined && promptFile !== undefined) throw usageError("Give a prompt or --prompt-file, not both.");
  if (!agent && (prompt || promptFile || options.skill?.length)) {
    throw usageError("With --no-agent no model runs, so the job takes no prompt and no skill.");
  }
  return {
    name: options.name,
    timezone: options.tz,
    card: await cardFrom(io, options, card),
    prompt: promptFile === undefined ? nullIfNone(prompt) : await readText(io, promptFile, LIMITS.bodyBytes),
    lane: nullIfNone(options.lane),
    skills: options.skill,
    ...(!agent && { prompt: null, skills: [] }),
    script: nullIfNone(options.script),
    command: nullIfNone(options.command),
    only_changes: options.onlyChanges,
    workdir: nullIfNone(options.workdir),
    context_from: options.contextFrom,
    model: nullIfNone(options.model),
    provider:
      nullIfNone(options.model) === null ? (nullIfNone(options.provider) ?? null) : nullIfNone(options.provider),
    effort: reasoningEffort === "default" ? null : reasoningEffort,
    // "local" is Hermes' word for output that is only kept.
    deliver: options.deliver?.filter((to) => to !== "local"),
    failure_deliver: options.failureDeliver,
    overlap: options.overlap,
    catch_up: options.catchUp,
    window_seconds: options.window,
    timeout_seconds: options.timeout,
    max_failures: options.maxFailures,
    repeat: nullIfNone(options.repeat),
  };
}

async function cardFrom(io: Io, options: JobOptions, before: JobSpec["card"]): Promise<JobSpec["card"] | undefined> {
  const changes = Object.entries({
    body: await bodyFrom(io, options),
    assignee: nullIfNone(options.assignee),
    tenant: nullIfNone(options.tenant),
    repo: nullIfNone(options.repo),
    priority: options.priority,
    triage: options.triage,
    review: options.review,
    goal_mode: options.goal,
    gates: options.gate?.filter((gate) => gate !== "none"),
    consequence: options.consequence,
  }).filter(([, value]) => value !== undefined);
  if (options.card === undefined && changes.length === 0) return undefined;
  if (options.card === "none" && changes.length === 0) return null;
  const title = nullIfNone(options.card ?? before?.title);
  if (!title)
    throw usageError("Those options describe a card. Give its title with --card, or use --lane for a prompt.");
  return { ...before, ...Object.fromEntries(changes), title };
}
