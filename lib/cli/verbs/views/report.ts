import { resolve } from "node:path";
import type { Command } from "@commander-js/extra-typings";
import type { Output } from "@/lib/api/operations/types";
import { readIfPresent, writeAtomically } from "@/lib/platform/system/files";
import { atLeast, usageError } from "../../options";
import { verb, writeVerb } from "../../program";
import type { Session } from "../../session";

/** What a report keeps in its --state file, from one run to the next. */
interface State {
  until?: number;
  readings?: Output<"reports.probe">["readings"];
}

export function reportVerbs(program: Command, session: Session): void {
  const report = verb(program, "report", "Print one of the reports that the fleet blueprints schedule");
  const print = (result: { text: string }): Promise<void> => session.report(result, ({ text }) => text || []);

  verb(report, "standup", "What was finished, what is running, and what waits")
    .option("--state <file>", "count from the last run with this file (default: the last 24 hours)")
    .action(({ state }) =>
      withState(session, state, async ({ until: since }) => {
        const result = await session.call("reports.standup", { board: session.board, since });
        await print(result);
        return { until: result.until };
      }),
    );

  writeVerb(report, "stale", "The cards that have not moved for days")
    .option("--days <count>", "how long is too long (default: 3)", atLeast(1))
    .option("--comment", "also say so on each card, once until it moves")
    .action(async ({ days, comment }) =>
      print(await session.write("reports.stale", { board: session.board, days, comment })),
    );

  verb(report, "probe", "What is wrong with clocks, lanes, pauses and cards")
    .option("--state <file>", "print only what has changed since the last run with this file")
    .action(({ state }) =>
      withState(session, state, async ({ readings: previous }) => {
        const result = await session.call("reports.probe", { board: session.board, previous });
        await print(result);
        return { readings: result.readings };
      }),
    );

  verb(report, "flow", "Throughput, cycle time and cost up to yesterday, beside the period before")
    .option("--days <count>", "the length of the period (default: 7)", atLeast(1))
    .option("--time-zone <name>", "where the days begin (default: this machine's)")
    .action(async ({ days, timeZone = Intl.DateTimeFormat().resolvedOptions().timeZone }) =>
      print(await session.call("reports.flow", { board: session.board, days, time_zone: timeZone })),
    );

  writeVerb(report, "jobs", "Bring the job registry's cards up to date, and list the paused jobs").action(async () =>
    print(await session.write("reports.jobs", { board: session.board })),
  );
}

/** Saves after the report is printed, so that a crash repeats news and never loses it. */
async function withState(
  session: Session,
  file: string | undefined,
  run: (state: State) => Promise<State>,
): Promise<void> {
  const path = file && resolve(session.io.cwd(), file);
  const saved = path && readIfPresent(path);
  const state = await run(saved ? parseState(saved, path) : {});
  if (path) writeAtomically(path, JSON.stringify({ muster_report: state }));
}

function parseState(text: string, path: string): State {
  try {
    const state: State | undefined = JSON.parse(text).muster_report;
    if (state) return state;
  } catch {
    // Refused below, like any other file that is not ours to overwrite.
  }
  throw usageError(`${path} is not the state of a report. Name another file, or delete it.`);
}
