import { type Command, InvalidArgumentError, Option } from "@commander-js/extra-typings";
import { CONFINE_LEVELS } from "@/lib/model/confinement";
import { isRefusal } from "@/lib/model/errors";
import { formatInterval } from "@/lib/model/format";
import { HOST_LEASE_SECONDS } from "@/lib/model/limits";
import { describeGatePolicy, describeUnknownGates } from "@/lib/model/placement";
import { epoch } from "@/lib/model/time";
import type { RunnerSettings, RunnerStatus } from "@/lib/runner/remote";
import { atLeast, list, seconds, usageError } from "../../options";
import { verb } from "../../program";
import type { Session } from "../../session";
import { facts, formatTime, oneLine, section } from "../../text";
import { openRunnerFolder } from "./runner-folder";
import { runnerLaneVerbs } from "./runner-lanes";

type HostOptions = {
  label?: string[];
  slots?: number;
  gates?: string[];
  lease?: number;
  confine?: RunnerSettings["confine"];
};

const LOOPBACK = /^http:\/\/(localhost|127\.[\d.]+|\[::1\])(:|\/|$)/i;

export function runnerVerbs(program: Command, session: Session): void {
  const runner = verb(program, "runner", "Run cards on this host, for a server on another");

  withHostOptions(runner)
    .option("--url <url>", "the server's address; it is remembered once the server has answered there", address)
    .option("--join <code>", "a code from Settings, or from `muster hosts add`; needed once")
    .option("--name <name>", "what to join as; this machine's name unless given")
    .allowExcessArguments()
    .action(async ({ url: givenUrl, join, name, ...options }) => {
      const [word] = runner.args;
      if (word !== undefined) {
        const known = runner.commands.map((command) => command.name()).join(", ");
        throw usageError(`\`muster runner\` has no command "${word}". It has ${known}; alone, it starts the runner.`);
      }
      const { home, remote } = await openRunnerFolder(session);
      const { server } = remote.readSettings(home);
      const url = givenUrl ?? server?.url;
      if (url === undefined || (join === undefined && !server)) {
        throw usageError(
          "This host has not joined yet, and needs --url and --join. Settings, or `muster hosts add`, gives the whole line.",
        );
      }
      if (name !== undefined && join === undefined) throw usageError("A host takes its name when it joins.");
      warnIfPlain(session, url);
      const prepare = async (): Promise<void> => {
        remote.changeSettings(home, settingsOf(options));
        if (join !== undefined) await remote.joinServer(home, url, join.trim(), name);
        else if (server) await remote.moveServer(home, server, url);
      };
      const say = (line: string): void =>
        void session.print.lines(`[${formatTime(epoch(session.io.clock.now()))}] ${oneLine(line)}`);
      await remote.runRemoteRunner(home, session.io.env, { prepare, say });
    });

  verb(runner, "status", "Show this host's settings, and whether its runner is in contact").action(async () => {
    const { home, remote } = await openRunnerFolder(session);
    await session.report(remote.statusOf(home), formatStatus);
  });

  withHostOptions(verb(runner, "set", "Change this host's settings. A running runner takes them up"))
    .option("--url <url>", "the server's new address; it is saved once the server has answered there", address)
    .action(async ({ url, ...options }) => {
      const { home, remote } = await openRunnerFolder(session);
      if (url !== undefined) {
        const { server } = remote.readSettings(home);
        if (!server) throw usageError("This host has not joined yet. Settings, or `muster hosts add`, gives the line.");
        warnIfPlain(session, url);
        await remote.moveServer(home, server, url);
      }
      const { server, gates } = remote.changeSettings(home, settingsOf(options));
      const status = remote.statusOf(home);
      await session.report(status, formatStatus);
      if (options.lease !== undefined && status.pid) session.warn("The new lease holds from the runner's next start.");
      if (url !== undefined && status.pid) session.warn("The new address holds from the runner's next start.");
      if (!options.gates || !Array.isArray(gates) || gates.length === 0) return;
      const standing = server && (await remote.askStanding(server, gates).catch(unlessRefusal));
      if (!standing) {
        const others = "The other choices are any, named and none.";
        session.warn(
          `--gates was read as names of gates, which no server could confirm: ${gates.join(", ")}. ${others}`,
        );
      } else if (standing.unknown_gates.length > 0) session.warn(describeUnknownGates(standing.unknown_gates));
    });

  runnerLaneVerbs(runner, session);
}

function unlessRefusal(error: unknown): null {
  if (isRefusal(error)) return null;
  throw error;
}

function address(text: string): string {
  return text.trim().replace(/\/+$/, "");
}

function leaseSeconds(text: string): number {
  const { least, most } = HOST_LEASE_SECONDS;
  const value = seconds(text);
  if (Number.isInteger(value) && value >= least && value <= most) return value;
  throw new InvalidArgumentError(`It must be whole seconds, from ${formatInterval(least)} to ${formatInterval(most)}.`);
}

function warnIfPlain(session: Session, url: string): void {
  if (/^http:/i.test(url) && !LOOPBACK.test(url)) {
    session.warn(`${url} is not encrypted. Use https unless the network is a private one.`);
  }
}

function withHostOptions(command: Command): Command<[], HostOptions> {
  return command
    .option("--label <labels>", "what cards can ask for with --host-label, or none", list)
    .option("--slots <count>", "the most runs at once on this host; 8 at first", atLeast(1))
    .option("--gates <which>", "the gates that it runs: any (at first), named, none, or a list of names", list)
    .addOption(
      new Option("--confine <level>", "for its lanes that name no level; standard at first").choices(CONFINE_LEVELS),
    )
    .option(
      "--lease <duration>",
      "how long the server waits for it before it takes its cards back; 60s at first",
      leaseSeconds,
    );
}

function settingsOf({ label, slots, gates, lease, confine }: HostOptions): Partial<RunnerSettings> {
  const word = gates?.join();
  return {
    labels: label,
    slots,
    gates: word === "any" || word === "named" ? word : gates,
    lease_seconds: lease,
    confine,
  };
}

function formatStatus({ host, url, state, pid, ...status }: RunnerStatus): string[] {
  return [
    host ? `Host ${host}, of ${url}` : "This host has joined no server.",
    ...facts({
      runner: pid ? `${state} (process ${pid})` : state,
      "shut out": status.shut_out,
      drained: status.drained && `it starts nothing new until an admin runs \`muster hosts resume ${host}\``,
      running: `${status.running} of ${status.slots}`,
      lanes: status.lanes.join(", ") || "none",
      labels: status.labels.join(", "),
      gates: describeGatePolicy(status.gates),
      "no such gate": status.unknown_gates.join(", "),
      confinement: status.confine,
      lease: `${status.lease_seconds}s`,
      "kept reports": status.kept_reports.join(", "),
    }),
    ...section(
      "Lanes refused",
      status.refused.map(({ lane, reason }) => oneLine(`${lane}: ${reason}`)),
    ),
  ];
}
