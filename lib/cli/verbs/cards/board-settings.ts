import { type Command, Option } from "@commander-js/extra-typings";
import type { Input } from "@/lib/api/operations/types";
import { CONSEQUENCES } from "@/lib/model/statuses";
import { atLeast, environmentPatch, nullIfNone, orNone, repeated, seconds, variable } from "../../options";
import { type DailyOptions, dailySettings, withDailyOptions } from "../runs/budget";

type BoardOptions = DailyOptions & {
  consequence?: (typeof CONSEQUENCES)[number];
  maxReviewRounds?: number;
  idleLimit?: number;
  toolFailureLimit?: number;
  name?: string;
  description?: string;
  icon?: string;
  color?: string;
  defaultWorkdir?: string;
  review?: "on_request" | "always";
  defaultAssignee?: string;
  slots?: number | "none";
  failureLimit?: number;
  attemptCap?: number;
  backoff?: number;
  maxRuntime?: number;
  maxDepth?: number;
  maxDescendants?: number;
  autoAccept?: boolean;
  env?: Record<string, string>;
  unsetEnv?: string[];
};

export function withBoardOptions(command: Command): Command<[], BoardOptions> {
  return withDailyOptions(command)
    .option("--name <text>", "the name that people see")
    .option("--description <text>", "what the board is for")
    .option("--icon <icon>", "an emoji")
    .option("--color <color>", "a colour")
    .option("--default-workdir <path>", "the path of a dir workspace that names none; none clears it")
    .addOption(new Option("--review <policy>", "when a card needs approval").choices(["on_request", "always"] as const))
    .option("--default-assignee <name>", "given to a card that is created without one; none clears it")
    .option("--slots <count>", "the most runs at once; none for no limit of its own", orNone(atLeast(1)))
    .option("--failure-limit <count>", "failed runs in a row that block a card", atLeast(1))
    .option("--attempt-cap <count>", "runs of any ending that block a card", atLeast(1))
    .option("--max-review-rounds <count>", "times that a card may be sent back before it is held", atLeast(1))
    .option("--idle-limit <count>", "turns or runs in a row with no new evidence that hold a card", atLeast(2))
    .option("--tool-failure-limit <count>", "failures of the same tool call in a row that hold a card", atLeast(2))
    .addOption(new Option("--consequence <level>", "the checks that every card needs").choices(CONSEQUENCES))
    .option("--backoff <duration>", "the wait after a first failure; it doubles each time", seconds)
    .option("--max-runtime <duration>", "the limit of a run whose card and lane set none", seconds)
    .option("--max-depth <count>", "how many generations of cards workers may create", atLeast(0))
    .option("--max-descendants <count>", "how many cards made by workers may descend from one", atLeast(0))
    .option("--auto-accept", "apply a model's proposal without waiting for someone to accept it")
    .option("--no-auto-accept", "let a proposal wait until someone accepts it")
    .option("--env <name=value>", "a variable for the board's workers; repeatable", variable)
    .option("--unset-env <name>", "remove such a variable; repeatable", repeated);
}

export function boardSettings(options: BoardOptions): Omit<Input<"boards.update">, "board"> {
  const { name, description, icon, color } = options;
  return {
    name,
    description,
    icon,
    color,
    default_workdir: nullIfNone(options.defaultWorkdir),
    env: environmentPatch(options),
    policy: {
      review: options.review,
      default_assignee: nullIfNone(options.defaultAssignee),
      slots: nullIfNone(options.slots),
      failure_limit: options.failureLimit,
      attempt_cap: options.attemptCap,
      backoff_seconds: options.backoff,
      max_runtime_seconds: options.maxRuntime,
      consequence: options.consequence,
      max_review_rounds: options.maxReviewRounds,
      no_progress_limit: options.idleLimit,
      tool_failure_limit: options.toolFailureLimit,
      ...dailySettings(options),
      max_depth: options.maxDepth,
      max_descendants: options.maxDescendants,
      auto_accept: options.autoAccept,
    },
  };
}
