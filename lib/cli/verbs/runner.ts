import type { Command } from "@commander-js/extra-typings";
import { describeGatePolicy } from "@/lib/model/placement";
import type { RunnerSettings, RunnerStatus } from "@/lib/runner/remote";
import { atLeast, list, seconds, usageError } from "../options";
import { verb } from "../program";
import type { Session } from "../session";
import { facts } from "../text";
import { openRunnerFolder } from "./runner-folder";
import { runnerLaneVerbs } from "./runner-lanes";

type HostOptions = { label?: string[]; slots?: number; gates?: string[]; lease?: number };

const LOOPBACK = /^http:\/\/(localhost|127\.[\d.]+|\[::1\])(:|\/|$)/i;

export function runnerVerbs(program: Command, session: Session): void {
  const runner = verb(program, "runner", "Run cards on this host, for a server on another");

  withHostOptions(runner)
    .option("--url <url>", "the server's address; it is remembered")
    .option("--join <code>", "a code from Settings, or from `muster hosts add`; needed once")
    .option("--name <name>", "what to join as; this machine's name unless given")
    .action(async ({ url: givenUrl, join, name, ...options }) => {
      const { home, remote } = await openRunnerFolder(session);
      const { server } = remote.readSettings(home);
      const url = givenUrl?.trim().replace(/\/+$/, "") ?? server?.url;
      if (url === undefined || (join === undefined && !server)) {
        throw usageError(
          "This host has not joined yet, and needs --url and --join. Settings, or `muster hosts add`, gives the whole line.",
        );
      }
      if (name !== undefined && join === undefined) throw usageError("A host takes its name when it joins.");
      if (/^http:/i.test(url) && !LOOPBACK.test(url)) {
        session.warn(`${url} is not encrypted. Use https unless the network is a private one.`);
      }
      const prepare = async (): Promise<void> => {
        remote.changeSettings(home, settingsOf(options));
        if (join !== undefined) await remote.joinServer(home, url, join.trim(), name);
        else if (server) remote.changeSettings(home, { server: { ...server, url } });
      };
      await remote.runRemoteRunner(home, session.io.env, { prepare, say: (line) => void session.print.lines(line) });
    });

  verb(runner, "status", "Show this host's settings, and whether its runner is in contact").action(async () => {
    const { home, remote } = await openRunnerFolder(session);
    await session.report(remote.statusOf(home), formatStatus);
  });

  withHostOptions(verb(runner, "set", "Change this host's settings. A running runner takes them up")).action(
    async (options) => {
      const { home, remote } = await openRunnerFolder(session);
      remote.changeSettings(home, settingsOf(options));
      const status = remote.statusOf(home);
      await session.report(status, formatStatus);
      if (options.lease !== undefined && status.pid) session.warn("The new lease holds from the runner's next start.");
    },
  );

  runnerLaneVerbs(runner, session);
}

function withHostOptions(command: Command): Command<[], HostOptions> {
  return command
    .option("--label <labels>", "what cards can ask for with --host-label, or none", list)
    .option("--slots <count>", "the most runs at once on this host; 8 at first", atLeast(1))
    .option("--gates <which>", "the gates that it runs: any (at first), named, none, or a list of names", list)
    .option(
      "--lease <duration>",
      "how long the server waits for it before it takes its cards back; 60s at first",
      seconds,
    );
}

function settingsOf({ label, slots, gates, lease }: HostOptions): Partial<RunnerSettings> {
  const word = gates?.join();
  return { labels: label, slots, gates: word === "any" || word === "named" ? word : gates, lease_seconds: lease };
}

function formatStatus({ host, url, state, pid, ...status }: RunnerStatus): string[] {
  return [
    host ? `Host ${host}, of ${url}` : "This host has joined no server.",
    ...facts({
      runner: pid ? `${state} (process ${pid})` : state,
      running: `${status.running} of ${status.slots}`,
      lanes: status.lanes.join(", ") || "none",
      labels: status.labels.join(", "),
      gates: describeGatePolicy(status.gates),
      lease: `${status.lease_seconds}s`,
      "kept reports": status.kept_reports.join(", "),
    }),
  ];
}
