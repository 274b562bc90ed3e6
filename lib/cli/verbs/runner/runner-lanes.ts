import type { Command } from "@commander-js/extra-typings";
import type { Input } from "@/lib/api/operations/types";
import type { OwnLanes, OwnLaneView } from "@/lib/runner/remote";
import { addFields, readFields } from "../../plain";
import { verb } from "../../program";
import type { Session } from "../../session";
import { facts, table } from "../../text";
import { discoverVerb } from "../fleet/lanes-discover";
import { LANE_FIELDS } from "../runs/lanes-options";
import { openRunnerFolder } from "./runner-folder";

/** The board decides these for every host. They are still read, so that the refusal can say where to set them. */
const BOARD_FLAGS = /^--(role|max-runtime|cooldown|daily)\b/;

export function runnerLaneVerbs(runner: Command, session: Session): void {
  const lanes = verb(runner, "lanes", "List and set up this host's lanes. Their commands and secrets stay here");
  const own = async (): Promise<OwnLanes> => {
    const { home, remote } = await openRunnerFolder(session);
    return new remote.OwnLanes(home);
  };

  verb(lanes, "list", "List this host's lanes", { isDefault: true })
    .alias("ls")
    .action(async () => session.report((await own()).list(), formatLanes));

  const add = verb(lanes, "add", "Add a lane");
  const newLane = withLaneFields(add, "lanes.add", session);
  add.action(async () =>
    session.report((await own()).add(await newLane()), (lane) => `Added the lane "${lane.name}" to this host.`),
  );

  verb(lanes, "show", "Show a lane's settings")
    .argument("<name>")
    .action(async (name) => session.report((await own()).show(name), formatLane));

  const set = verb(lanes, "set", "Change a lane. Runs under way keep their settings");
  const changes = withLaneFields(set, "lanes.update", session);
  set.action(async () => session.report((await own()).update(await changes()), formatLane));

  discoverVerb(lanes, session, {
    where: "this host",
    verb: "muster runner lanes",
    find: async () => (await own()).discover(session.io.env),
    add: async (lane) => (await own()).add(lane),
  });

  verb(lanes, "rm", "Remove a lane from this host")
    .alias("remove")
    .argument("<name>")
    .action(async (name) =>
      session.report((await own()).remove(name), (lane) => `Removed the lane "${lane.name}" from this host.`),
    );
}

/** Adds the flags of the server's verb, and returns what reads them. */
function withLaneFields<Name extends "lanes.add" | "lanes.update">(
  command: Command,
  operation: Name,
  session: Session,
): () => Promise<Input<Name>> {
  // A host's lanes are in its own file, and pass no guard.
  const fields = { ...LANE_FIELDS, seen: false as const };
  const sources = addFields<"lanes.add" | "lanes.update">(command, operation, ["<name>"], { fields });
  for (const option of command.options) if (BOARD_FLAGS.test(option.flags)) option.hideHelp();
  return () => readFields<Name>(sources, session);
}

function formatLanes(lanes: OwnLaneView[]): string[] {
  const rows = lanes.map(({ name, kind, slots, description, refused }) => [
    name,
    kind,
    slots,
    refused ? `Refused. ${refused}` : description,
  ]);
  return table(["NAME", "KIND", "SLOTS", "NOTE"], rows, "This host has no lanes. `muster runner lanes add` makes one.");
}

function formatLane({
  name,
  kind,
  description,
  slots,
  refused,
  settings: { env_names, secret_names, ...settings },
}: OwnLaneView): string[] {
  const named = Object.entries({ ...settings, env: env_names, secret: secret_names }).map(([setting, value]) => [
    setting.replaceAll("_", " "),
    Array.isArray(value) ? value.join(", ") : value,
  ]);
  return [`Lane ${name} (${kind})`, ...facts({ description, refused, slots, ...Object.fromEntries(named) })];
}
