import { type Command, InvalidArgumentError, Option } from "@commander-js/extra-typings";
import { firstLine, formatAge, formatUsage, plural } from "@/lib/model/format";
import { OUTCOMES } from "@/lib/model/outcomes";
import { onHost } from "@/lib/model/placement";
import { DAY_SECONDS, parseDay } from "@/lib/model/time";
import type { RunView } from "@/lib/model/views/history";
import type { StepsView } from "@/lib/model/views/steps";
import { atLeast, usageError } from "../../options";
import { verb } from "../../program";
import type { Session } from "../../session";
import { facts, formatTime, oneLine, section, table } from "../../text";

type RunFilter = { stateType?: "status" | "outcome"; stateName?: string };

export function runsVerb(program: Command, session: Session): void {
  withRunFilter(verb(program, "runs", "List a card's runs, or search the runs of all cards"))
    .option("--all", "over all cards, newest first; each option below implies it")
    .option("--lane <name>", "only what this lane or person ran")
    .addOption(new Option("--outcome <outcome>", "only those that ended so").choices([...OUTCOMES, "running"] as const))
    .option("--from <day>", "started on this UTC day or later, as YYYY-MM-DD", day)
    .option("--to <day>", "started on this UTC day or earlier", day)
    .option("--limit <count>", "at most so many; 50 unless given", atLeast(1))
    .option("--before <run>", "the page that follows this run", atLeast(1))
    .action(async (id, options) => {
      const wanted = runFilter(options);
      const { all, lane, outcome, from, to, limit, before } = options;
      const filter = { lane, outcome, limit, before, since: from, until: to === undefined ? to : to + DAY_SECONDS };
      if (!all && Object.values(filter).every((value) => value === undefined)) {
        return session.report((await session.call("cards.runs", session.card(id))).filter(wanted), formatRuns);
      }
      if (id !== undefined || options.stateType) {
        throw usageError("A search over all cards takes no card and no --state-type.");
      }
      const runs = await session.call("runs.list", { board: session.namedBoard, ...filter });
      const rows = runs.map((run) => [run.board, run.task_id ?? run.landing_of, ...cellsOf(run)]);
      await session.report(runs, () => table(["BOARD", "CARD", ...COLUMNS], rows, "No runs."));
    });
}

function day(text: string): number {
  const start = parseDay(text);
  if (start === null) throw new InvalidArgumentError("Write it as YYYY-MM-DD.");
  return start;
}

export function withRunFilter(command: Command): Command<[string | undefined], RunFilter> {
  return command
    .argument("[id]")
    .addOption(new Option("--state-type <field>", "filter the runs by this").choices(["status", "outcome"] as const))
    .option("--state-name <value>", "the value that it must have");
}

export function runFilter({ stateType, stateName }: RunFilter): (run: RunView) => boolean {
  if ((stateType === undefined) !== (stateName === undefined)) {
    throw usageError("Give both --state-type and --state-name, or neither.");
  }
  return (run) => stateType === undefined || run[stateType] === stateName;
}

const COLUMNS = ["RUN", "OUTCOME", "BY", "STARTED", "TOOK", "SAID"];

function cellsOf(run: RunView): (string | number | null)[] {
  return [
    run.id,
    run.outcome ?? run.phase,
    onHost(run.claimed_by, run.host),
    formatTime(run.started_at),
    run.ended_at && formatAge(run.ended_at - run.started_at),
    firstLine(run.error ?? run.summary ?? run.note ?? "", 120),
  ];
}

export function formatRuns(runs: RunView[]): string[] {
  return table(COLUMNS, runs.map(cellsOf), "No runs.");
}

export function formatSteps({ run, turns, partial, gates, verdicts }: StepsView): string[] {
  return [
    `Run ${run.id}: ${run.outcome ?? run.phase}`,
    ...facts({
      by: onHost(run.claimed_by, run.host),
      model: run.model,
      usage: formatUsage(run) ?? "unknown",
      note: partial ? "The log is long, so only the calls near its end are counted" : null,
    }),
    ...turns.flatMap(({ number, reason, tool_calls, tools }) => [
      "",
      `Turn ${number}${reason ? ` (${oneLine(reason)})` : ""}: ${plural(tool_calls, "tool call")}`,
      ...tools.map(({ text, failed }) => `  ${failed ? "✗" : "→"} ${oneLine(text)}`),
    ]),
    ...section(
      "Gates",
      gates.map(({ passed, name, detail }) => oneLine(`${passed ? "passed" : "failed"}: ${name} (${detail})`)),
    ),
    ...section(
      "Verdicts",
      verdicts.map(({ verdict, model, reason }) => oneLine(`${verdict}, by ${model}: ${reason}`)),
    ),
  ];
}
