import { type Command, Option } from "@commander-js/extra-typings";
import { LOCAL_HOST } from "@/lib/model/access";
import { describeAllowedLanes, describeGatePolicy, servedLanes } from "@/lib/model/placement";
import type { HostView } from "@/lib/model/views/hosts";
import { list, usageError } from "../../options";
import { verb, writeVerb } from "../../program";
import type { Session } from "../../session";
import { facts, formatTime, oneLine, section, table } from "../../text";

export function hostVerbs(program: Command, session: Session): void {
  const hosts = verb(program, "hosts", "List, join and drain the machines that run cards");

  verb(hosts, "list", "List the hosts, with their lanes and load", { isDefault: true })
    .alias("ls")
    .action(async () => session.report(await session.call("hosts.list", {}), formatHosts));

  writeVerb(hosts, "add", "Print the line to paste on another host. It works once, for an hour")
    .argument("[name]", "the host's own name unless given; that of a known host replaces its token")
    .option("--lanes <names>", "the only lanes that it may serve; otherwise any that has no role", list)
    .action(async (name, { lanes }) => {
      const invitation = await session.write("hosts.invite", { name, allowed_lanes: lanes });
      await session.report(invitation, () => invitation.command);
      session.warn(...invitation.warnings);
    });

  writeVerb(hosts, "set", "Change what a host may do")
    .argument("<name>")
    .option("--lanes <names>", "the only lanes that it may serve, or none", list)
    .option("--add-lanes <names>", "lanes that it may serve besides those that it may now", list)
    .addOption(new Option("--any-lane", "it may serve any lane that has no role").conflicts(["lanes", "addLanes"]))
    .option("--board-env", "send each board's variables, with their secrets, to its workers")
    .option("--no-board-env", "keep them on the server")
    .option("--label <label>", `all the labels of "${LOCAL_HOST}", the server; repeatable, or none`, list)
    .action(async (name, { lanes, addLanes, anyLane, boardEnv, label }) => {
      const changes = {
        allowed_lanes: anyLane ? null : lanes,
        add_lanes: addLanes,
        board_env: boardEnv,
        labels: label,
      };
      if (Object.values(changes).every((value) => value === undefined)) {
        throw usageError("Give --lanes, --add-lanes, --any-lane, --board-env, --no-board-env or --label.");
      }
      await session.report(await session.write("hosts.update", { name, ...changes }), formatHost);
    });

  writeVerb(hosts, "drain", "Let a host finish its runs, and start no more there")
    .argument("<name>")
    .action(async (name) => {
      const host = await session.write("hosts.update", { name, drained: true });
      await session.report(host, () => `The host "${host.name}" starts nothing new. Still running: ${host.running}.`);
    });

  writeVerb(hosts, "resume", "Let a drained host take work again")
    .argument("<name>")
    .action(async (name) => {
      const host = await session.write("hosts.update", { name, drained: false });
      const when = host.state === "absent" ? " once it is back" : "";
      await session.report(host, () => `The host "${host.name}" takes work again${when}.`);
    });

  writeVerb(hosts, "revoke", "Shut a host out. Its cards are queued again once its lease has run out")
    .argument("<name>")
    .action(async (name) => {
      const host = await session.write("hosts.revoke", { name });
      const runs = host.running > 0 ? ` Its runs are taken back within ${host.lease_seconds}s.` : "";
      await session.report(host, () => `Revoked the host "${host.name}".${runs}`);
    });

  writeVerb(hosts, "rm", "Take a revoked host off the list. Cards whose workspaces were there start afresh")
    .alias("remove")
    .argument("<name>")
    .action(async (name) =>
      session.report(await session.write("hosts.remove", { name }), (host) => `Removed the host "${host.name}".`),
    );
}

export function placeVerb(program: Command, session: Session): void {
  writeVerb(program, "place", "Change which hosts may run a card")
    .argument("<id>")
    .option("--host-label <label>", "a label or name that its host must have; repeatable, or none", list)
    .option("--leave-workspace", "let it start afresh, without the files on its last host")
    .action(async (id, { hostLabel, leaveWorkspace }) => {
      const changes = { host_labels: hostLabel, leave_workspace: leaveWorkspace };
      const card = await session.write("cards.place", { ...session.card(id), ...changes });
      const where = card.workspace_host ? `${card.workspace_host}, which has its workspace` : "any host of its lane";
      const labels = card.host_labels.length > 0 ? `, and needs the labels ${card.host_labels.join(", ")}` : "";
      await session.report(card, () => `${card.id} runs on ${where}${labels}`);
    });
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
      "board env": !isServer && (host.board_env ? "sent" : "not sent"),
    }),
    ...section("Lanes refused", formatRefusals(host)),
  ];
}

function formatRefusals({ name: host, state, lanes }: HostView): string[] {
  if (state === "revoked") return [];
  return lanes.flatMap(({ name, refused }) => (refused ? oneLine(`${name} on ${host}: ${refused}`) : []));
}
