import type { Command } from "@commander-js/extra-typings";
import { Refusal } from "@/lib/model/errors";
import { takesSetting } from "@/lib/model/lane-kinds";
import { confinementsOf, describeLaneConfinement, hostsOfLane } from "@/lib/model/placement";
import type { LaneView } from "@/lib/model/views/fleet";
import type { HostView } from "@/lib/model/views/hosts";
import { group, plain } from "../../plain";
import { verb } from "../../program";
import { removing } from "../../removal";
import type { Session } from "../../session";
import { facts, formatPause, table } from "../../text";
import { discoverVerb } from "../fleet/lanes-discover";
import { testVerb } from "../fleet/lanes-probe";
import { dailyFacts } from "./budget";
import { LANE_FIELDS } from "./lanes-options";

export const laneVerbs = group("lanes", "List and set up the lanes that run cards", [
  readVerbs,
  plain("add <name>", "lanes.add", (lane) => `Added the lane "${lane.name}".`, {
    fields: LANE_FIELDS,
    warnings: (lane) => lane.warnings,
  }),
  plain("set <name>", "lanes.update", (lane) => formatLane(lane), { fields: LANE_FIELDS }),
  discoverVerb,
  testVerb,
  plain(
    "rm|remove <name>",
    "lanes.remove",
    ({ name, remote, slots }) => {
      return `Removed the lane "${name}"${remote && slots ? " from the server. Other hosts still serve it" : ""}.`;
    },
    removing("lane"),
  ),
]);

function readVerbs(lanes: Command, session: Session): void {
  verb(lanes, "list", "List lanes", { isDefault: true })
    .alias("ls")
    .action(async () => {
      const { lanes: all, hosts } = await session.call("fleet.status", {});
      await session.report(all, () => formatLanes(all, hosts));
    });

  verb(lanes, "show", "Show a lane's settings")
    .argument("<name>")
    .action(async (name) => {
      const { lanes: all, hosts } = await session.call("fleet.status", {});
      const lane = all.find((other) => other.name === name.trim().toLowerCase());
      if (!lane) throw new Refusal("not_found", `There is no lane "${name}".`);
      await session.report(lane, () => formatLane(lane, hosts));
    });
}

export function formatLanes(lanes: LaneView[], hosts: HostView[]): string[] {
  const hasOthers = hosts.length > 1;
  const rows = lanes.map(({ name, kind, running, slots, queued, pause, description }) => [
    name,
    kind,
    slots === null ? running : `${running}/${slots}`,
    queued,
    ...(hasOthers ? [hostsOfLane(hosts, name).join(",") || null] : []),
    [
      confinementsOf(hosts, name).some(({ confinement }) => confinement.level === "none") && "Not confined.",
      formatPause(pause) ?? description,
    ]
      .filter(Boolean)
      .join(" "),
  ]);
  const headings = ["NAME", "KIND", "RUNNING", "QUEUED", ...(hasOthers ? ["HOSTS"] : []), "NOTE"];
  return table(headings, rows, "No lanes. `muster lanes add` makes one.");
}

function formatLane({ settings, ...lane }: LaneView, hosts: HostView[] = []): string[] {
  const inSeconds = (count?: number | null): string | null => (count ? `${count}s` : null);
  // Of a remote lane the server has only the defaults, which its hosts need not share.
  const own = lane.remote ? null : settings;
  const agent = takesSetting(lane.kind, "toolsets") ? own : null;
  return [
    `Lane ${lane.name} (${lane.kind})`,
    ...facts({
      description: lane.description,
      state: formatPause(lane.pause),
      hosts: hosts.length > 1 && hostsOfLane(hosts, lane.name).join(", "),
      "set up": lane.remote && "on its hosts, with `muster runner lanes`",
      slots: lane.slots ?? "no limit",
      running: lane.running,
      queued: lane.queued,
      roles: lane.roles.join(", "),
      command: settings?.command,
      program: settings?.program,
      profile: own && lane.kind === "hermes" ? (own.profile ?? lane.name) : null,
      plugin: settings?.plugin,
      url: settings?.url,
      model: settings?.model,
      provider: settings?.provider,
      effort: settings?.effort,
      toolsets: agent && (agent.toolsets ? agent.toolsets.join(", ") || "the board's tools only" : "all"),
      permissions: takesSetting(lane.kind, "permissions") && own?.permissions,
      confinement: describeLaneConfinement(hosts, lane.name) || own?.confine,
      network: hosts.length === 0 && own?.network && ["the board", ...own.network].join(", "),
      readable: own?.readable.join(", "),
      writable: own?.writable.join(", "),
      "run as": settings?.run_as,
      "hermes aliases": own?.hermes_aliases,
      "finish on exit": settings?.finish_on_exit,
      "max runtime": inSeconds(settings?.max_runtime_seconds),
      stall: inSeconds(own?.stall_seconds),
      cooldown: inSeconds(settings?.cooldown_seconds),
      ...dailyFacts(settings),
      "pass env": settings?.pass_env.join(", "),
      env: settings?.env_names.join(", "),
      secret: settings?.secret_names.join(", "),
    }),
  ];
}
