import type { Command } from "@commander-js/extra-typings";
import type { Input } from "@/lib/api/operations/types";
import type { LaneSettings } from "@/lib/model/lanes";
import { atLeast, environmentPatch, list, nullIfNone, orNone, repeated, seconds, variable } from "../../options";

type LaneOptions = {
  command?: string;
  description?: string;
  finishOnExit?: boolean;
  slots?: number | "none";
  role?: string[];
  maxRuntime?: number | "none";
  stall?: number | "none";
  cooldown?: number;
  passEnv?: string[];
  env?: Record<string, string>;
  unsetEnv?: string[];
  profile?: string;
  program?: string;
  plugin?: string;
  url?: string;
  model?: string;
  provider?: string;
  effort?: string;
  permissions?: string;
  runAs?: string;
  toolsets?: string[];
  hermesAliases?: boolean;
};

export function withLaneOptions(command: Command): Command<[string], LaneOptions> {
  return command
    .argument("<name>")
    .option("--command <line>", "the shell line that starts a worker, or an ACP agent")
    .option("--profile <name>", "the Hermes profile; the lane's name if omitted")
    .option("--program <path>", "a preset's executable, when it is not on the PATH; none clears it")
    .option("--plugin <name>", "the module plugins/NAME.mjs in the data folder")
    .option("--url <url>", "the address of an A2A peer; its bearer token is the lane's variable A2A_TOKEN")
    .option("--model <name>", "the model of a card that names none; none clears it")
    .option("--provider <name>", "that model's provider; none clears it")
    .option("--effort <level>", "the reasoning effort of a card that names none; default clears it")
    .option("--toolsets <names>", "any of read, edit, terminal and web; all; or none for the board's tools only", list)
    .option("--permissions <policy>", "allow, deny or ask: the answer when the agent asks to take an action")
    .option("--run-as <user>", "the operating-system user of its workers; none clears it")
    .option("--hermes-aliases", "give the command the HERMES_KANBAN_ variables that old scripts read")
    .option("--no-hermes-aliases", "give it the MUSTER_ variables only")
    .option("--description <text>", "what the lane is good for")
    .option("--finish-on-exit", "exit code 0 completes the card, with the output as its summary")
    .option("--no-finish-on-exit", "the worker reports through the CLI")
    .option("--slots <count>", "the most runs at once; a manual lane can have none", orNone(atLeast(1)))
    .option("--role <roles>", "orchestrator, reviewer, both, or none", list)
    .option("--max-runtime <duration>", "the limit of a run whose card sets none; none clears it", orNone(seconds))
    .option("--stall <duration>", "stop a worker that is silent for this long; none clears it", orNone(seconds))
    .option("--cooldown <duration>", "how long a rate limit (exit code 75) pauses the lane", seconds)
    .option("--pass-env <names>", "variables passed on from the dispatcher's environment, or none", list)
    .option("--env <name=value>", "a variable for the lane's workers; repeatable", variable)
    .option("--unset-env <name>", "remove such a variable; repeatable", repeated);
}

export function laneSettings(name: string, options: LaneOptions): Input<"lanes.update"> {
  return {
    name,
    command: options.command,
    description: options.description,
    finish_on_exit: options.finishOnExit,
    slots: nullIfNone(options.slots),
    // The operation checks roles and kinds: their lists sit beside zod, which the CLI does not load.
    roles: options.role as LaneSettings["roles"] | undefined,
    max_runtime_seconds: nullIfNone(options.maxRuntime),
    stall_seconds: nullIfNone(options.stall),
    cooldown_seconds: options.cooldown,
    pass_env: options.passEnv,
    env: environmentPatch(options),
    profile: nullIfNone(options.profile),
    program: nullIfNone(options.program),
    plugin: options.plugin,
    url: options.url,
    model: nullIfNone(options.model),
    provider: nullIfNone(options.provider),
    // "none" is a level of effort, so it cannot be the word that clears one.
    effort: (options.effort === "default" ? null : options.effort) as LaneSettings["effort"] | undefined,
    toolsets: options.toolsets?.join() === "all" ? null : options.toolsets,
    permissions: options.permissions as LaneSettings["permissions"] | undefined,
    run_as: nullIfNone(options.runAs),
    hermes_aliases: options.hermesAliases,
  };
}
