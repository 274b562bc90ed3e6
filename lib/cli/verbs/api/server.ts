import { type Command, InvalidArgumentError, Option } from "@commander-js/extra-typings";
import type { Output } from "@/lib/api/operations/types";
import { requireOwner } from "../../identity";
import { atLeast, seconds } from "../../options";
import { verb } from "../../program";
import type { Session } from "../../session";

type WebOptions = { port?: number; host?: string; publicUrl?: string };
type Pass = Output<"fleet.preview"> & { reclaimed?: string[]; skipped_nonspawnable?: string[] };
type DispatchOptions = { max?: number; failureLimit?: number };

export function serverVerbs(program: Command, session: Session): void {
  const loadServer = (name: string): Promise<typeof import("@/lib/api/server")> => {
    requireOwner(session.io, name);
    return import("@/lib/api/server");
  };

  withWebOptions(verb(program, "up", "Run the web server and the dispatcher")).action(
    async ({ port, host, publicUrl }) => {
      session.exitCode = await (await loadServer("up")).runUp({ port, host, publicUrl });
    },
  );

  withWebOptions(verb(program, "web", "Run the web server alone")).action(async ({ port, host, publicUrl }) => {
    session.exitCode = await (await loadServer("web")).runWeb({ port, host, publicUrl });
  });

  withDispatchOptions(verb(program, "daemon", "Run the dispatcher alone"), session)
    .option("--interval <seconds>", "work starts at once; this is how often to check for a missed wake-up", seconds)
    .option("--pidfile <file>", "write the process id here")
    .option("-v, --verbose", "log more")
    .addOption(new Option("--force").hideHelp())
    .action(async ({ interval, max, pidfile, verbose }) => {
      session.exitCode = await (await loadServer("daemon")).runDaemon({ interval, max, pidfile, verbose });
    });

  withDispatchOptions(verb(program, "dispatch", "Start the cards that are ready now, once"), session)
    .option("--dry-run", "only show what would start")
    .option("--wait", "return only when the workers have finished")
    .action(async ({ dryRun, max, wait }) => {
      const bounds = { max, board: session.namedBoard };
      const pass: Pass = dryRun
        ? await session.call("fleet.preview", bounds)
        : await (await loadServer("dispatch")).dispatchOnce({ ...bounds, wait });
      // In Hermes' JSON, this one key is a count.
      await session.report({ ...pass, reclaimed: pass.reclaimed?.length }, () =>
        formatPass(pass, dryRun ? "Would spawn" : "Spawned"),
      );
    });
}

function withWebOptions(command: Command): Command<[], WebOptions> {
  return command
    .option("--port <port>", "4180 unless given", port)
    .option("--host <address>", "the address to listen on; 127.0.0.1 unless given")
    .option("--public-url <url>", "the address in links, and the Host that is accepted");
}

function withDispatchOptions(command: Command, session: Session): Command<[], DispatchOptions> {
  return command
    .option("--max <count>", "the most runs that it has under way at once", atLeast(0))
    .option("--failure-limit <count>", "accepted; the limit is each board's own", atLeast(1))
    .on("option:failure-limit", () =>
      session.warn("--failure-limit has no effect here. Set it for a board: muster boards set SLUG --failure-limit N"),
    );
}

function port(text: string): number {
  const number = atLeast(0)(text);
  if (number > 65_535) throw new InvalidArgumentError("It must be at most 65535.");
  return number;
}

function formatPass(pass: Pass, heading: string): string[] {
  const { spawned, auto_blocked: blocked, skipped_nonspawnable: skipped = [] } = pass;
  return [
    `${heading}: ${spawned.length}`,
    ...spawned.map(({ task_id, assignee, board }) => `  ${task_id} -> ${assignee} (${board})`),
    ...(blocked.length > 0 ? [`At their cap of attempts: ${blocked.join(", ")}`] : []),
    ...(skipped.length > 0 ? [`Assigned to no lane: ${skipped.join(", ")}`] : []),
  ];
}
