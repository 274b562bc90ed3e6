import { LOCAL_HOST } from "@/lib/model/access";
import { describeConfinement } from "@/lib/model/confinement";
import {
  describeAllowedLanes,
  describeGatePolicy,
  servedLanes,
  usualConfinement,
  whyHostCannotConfine,
} from "@/lib/model/placement";
import type { CardView } from "@/lib/model/views/card";
import type { HostView } from "@/lib/model/views/hosts";
import { usageError } from "../../options";
import { group, plain } from "../../plain";
import { facts, formatTime, oneLine, section, table } from "../../text";

const LANES = "--lanes <names>";

export const hostVerbs = group("hosts", "List, join and drain the machines that run cards", [
  plain("list|ls", "hosts.list", formatHosts, { isDefault: true }),
  plain("add [name]", "hosts.invite", ({ command }) => command, {
    summary: "Print the line to paste on another host. It works once, for an hour",
    fields: {
      allowed_lanes: { flag: LANES, help: "the only lanes that it may serve; otherwise any that has no role" },
    },
    warnings: ({ warnings }) => warnings,
  }),
  plain("set <name>", "hosts.update", formatHost, {
    needsFlag: true,
    fields: {
      allowed_lanes: [
        { flag: LANES, help: "the only lanes that it may serve, or none" },
        { flag: "--any-lane", help: "it may serve any lane that has no role", sets: null },
      ],
      board_env: { helpOff: "keep them on the server" },
      labels: { flag: "--label <label>", help: `all the labels of "${LOCAL_HOST}", the server; repeatable, or none` },
    },
    adjust({ allowed_lanes, add_lanes }) {
      if (allowed_lanes === null && add_lanes) throw usageError("Give --add-lanes or --any-lane, not both.");
      return {};
    },
  }),
  plain("drain <name>", "hosts.update", formatDrained, {
    summary: "Let a host finish its runs, and start no more there",
    only: { drained: true },
  }),
  plain("resume <name>", "hosts.update", formatDrained, {
    summary: "Let a drained host take work again",
    only: { drained: false },
  }),
  plain(
    "revoke <name>",
    "hosts.revoke",
    ({ name, running, lease_seconds }) => {
      return `Revoked the host "${name}".${running > 0 ? ` Its runs are taken back within ${lease_seconds}s.` : ""}`;
    },
    { warnings: ({ warnings = [] }) => warnings },
  ),
  plain("rm|remove <name>", "hosts.remove", (host) => `Removed the host "${host.name}".`, {
    warnings: ({ warnings = [] }) => warnings,
  }),
]);

export const placeVerb = plain("place <id>", "cards.place", formatPlace, {
  fields: { host_labels: "--host-label <label>", repo: "--repo <name>" },
});

function formatPlace({ id, repo, workspace_host, host_labels }: CardView): string {
  const where = workspace_host ? `${workspace_host}, which has its workspace` : "any host of its lane";
  return `${id} runs${repo ? ` in ${repo}` : ""} on ${where}${host_labels.length > 0 ? `, and needs the labels ${host_labels.join(", ")}` : ""}`;
}

function formatDrained({ name, drained, running, state }: HostView): string {
  if (drained) return `The host "${name}" starts nothing new. Still running: ${running}.`;
  return `The host "${name}" takes work again${state === "absent" ? " once it is back" : ""}.`;
}

export function formatHosts(hosts: HostView[]): string[] {
  const rows = hosts.map((host) => [
    host.name,
    host.state === "absent" && host.drained ? "absent, drained" : host.state,
    `${host.running}/${host.slots}`,
    servedLanes(host).join(",") || null,
    host.labels.join(",") || null,
    host.version,
    host.last_contact_at === null ? "never" : formatTime(host.last_contact_at),
  ]);
  return [
    ...table(["NAME", "STATE", "RUNNING", "LANES", "LABELS", "VERSION", "LAST CONTACT"], rows, "No hosts."),
    ...section("Lanes refused", hosts.flatMap(formatRefusals)),
  ];
}

function formatHost(host: HostView): string[] {
  const isServer = host.name === LOCAL_HOST;
  return [
    `Host ${host.name} (${host.state})`,
    ...facts({
      labels: host.labels.join(", "),
      lanes: servedLanes(host).join(", "),
      "may serve": !isServer && describeAllowedLanes(host.allowed_lanes),
      runs: describeGatePolicy(host.gates),
      confinement: whyHostCannotConfine(host) ?? describeConfinement(usualConfinement(host)),
      "board env": !isServer && (host.board_env ? "sent" : "not sent"),
    }),
    ...section("Lanes refused", formatRefusals(host)),
  ];
}

function formatRefusals({ name: host, state, lanes }: HostView): string[] {
  if (state === "revoked") return [];
  return lanes.flatMap(({ name, refused }) => (refused ? oneLine(`${name} on ${host}: ${refused}`) : []));
}
