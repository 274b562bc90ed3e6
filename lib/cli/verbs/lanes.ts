import type { Command } from "@commander-js/extra-typings";
import { Refusal } from "@/lib/model/errors";
import type { LaneKind } from "@/lib/model/lanes";
import type { LaneView } from "@/lib/model/views/fleet";
import type { Input } from "@/lib/operations/types";
import { atLeast, environmentPatch, list, nullIfNone, orNone, repeated, seconds, variable } from "../options";
import { verb, writeVerb } from "../program";
import type { Session } from "../session";
import { facts, formatPause, table } from "../text";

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
};

export function laneVerbs(program: Command, session: Session): void {
  const lanes = verb(program, "lanes", "List and set up the lanes that run cards");

  verb(lanes, "list", "List lanes", { isDefault: true })
    .alias("ls")
    .action(async () => session.report(await session.call("lanes.list", {}), formatLanes));

  withLaneOptions(writeVerb(lanes, "add", "Add a lane"))
    .option("--kind <kind>", "command, or manual for people and outside claimers")
    .action(async (name, options) => {
      const kind = options.kind as LaneKind | undefined;
      const lane = await session.write("lanes.add", { ...laneSettings(name, options), kind });
      await session.report(lane, () => `Added the lane "${lane.name}".`);
      session.warn(...lane.warnings);
    });

  verb(lanes, "show", "Show a lane's settings")
    .argument("<name>")
    .action(async (name) => {
      const lane = (await session.call("lanes.list", {})).find((other) => other.name === name.trim().toLowerCase());
      if (!lane) throw new Refusal("not_found", `There is no lane "${name}".`);
      await session.report(lane, formatLane);
    });

  withLaneOptions(writeVerb(lanes, "set", "Change a lane. Runs under way keep their settings")).action(
    async (name, options) =>
      session.report(await session.write("lanes.update", laneSettings(name, options)), formatLane),
  );

  writeVerb(lanes, "rm", "Remove a lane. Its cards stay, and say that it is gone")
    .alias("remove")
    .argument("<name>")
    .action(async (name) => {
      await session.report(await session.write("lanes.remove", { name }), (lane) => `Removed the lane "${lane.name}".`);
    });
}

function withLaneOptions(command: Command): Command<[string], LaneOptions> {
  return command
    .argument("<name>")
    .option("--command <line>", "the shell line that starts a worker")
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

function laneSettings(name: string, options: LaneOptions): Input<"lanes.update"> {
  return {
    name,
    command: options.command,
    description: options.description,
    finish_on_exit: options.finishOnExit,
    slots: nullIfNone(options.slots),
    // The operation checks roles and kinds: their lists sit beside zod, which the CLI does not load.
    roles: options.role as LaneView["roles"] | undefined,
    max_runtime_seconds: nullIfNone(options.maxRuntime),
    stall_seconds: nullIfNone(options.stall),
    cooldown_seconds: options.cooldown,
    pass_env: options.passEnv,
    env: environmentPatch(options),
  };
}

export function formatLanes(lanes: LaneView[]): string[] {
  const rows = lanes.map(({ name, kind, running, slots, queued, pause, description }) => [
    name,
    kind,
    slots === null ? running : `${running}/${slots}`,
    queued,
    formatPause(pause) ?? description,
  ]);
  return table(["NAME", "KIND", "RUNNING", "QUEUED", "NOTE"], rows, "No lanes. `muster lanes add` makes one.");
}

function formatLane({ settings, ...lane }: LaneView): string[] {
  const inSeconds = (count?: number | null): string | null => (count ? `${count}s` : null);
  return [
    `Lane ${lane.name} (${lane.kind})`,
    ...facts({
      description: lane.description,
      state: formatPause(lane.pause),
      slots: lane.slots ?? "no limit",
      running: lane.running,
      queued: lane.queued,
      roles: lane.roles.join(", "),
      command: settings?.command,
      "finish on exit": settings?.finish_on_exit,
      "max runtime": inSeconds(settings?.max_runtime_seconds),
      stall: inSeconds(settings?.stall_seconds),
      cooldown: inSeconds(settings?.cooldown_seconds),
      "pass env": settings?.pass_env.join(", "),
      env: settings?.env_names.join(", "),
    }),
  ];
}
