import { resolve } from "node:path";
import type { Command } from "@commander-js/extra-typings";
import { plural } from "@/lib/model/format";
import { describeImport, describeImportedJob, NOTE_HEADINGS } from "@/lib/model/import-words";
import type { BoardReport, ImportReport } from "@/lib/model/views/import";
import { verb } from "../../program";
import type { Session } from "../../session";
import { indent, oneLine, section, table } from "../../text";

export function importVerb(program: Command, session: Session): void {
  verb(verb(program, "import", "Bring in work from another system"), "hermes", "Import a Hermes home, or one board")
    .argument("<dir>", "a Hermes home such as ~/.hermes, or one kanban.db, on the server")
    .option("--dry-run", "report what would come in, and write nothing")
    .option("--prefix <name>", "name each board PREFIX-NAME, to keep several homes side by side")
    .option("--timezone <zone>", "of the jobs' schedules, if Hermes' config.yaml names none")
    .action(async (dir, { dryRun, prefix, timezone }) => {
      const path = resolve(session.io.cwd(), dir);
      const report = await session.call("import.hermes", { path, prefix, timezone, dry_run: dryRun });
      await session.report(report, formatReport);
      if (!report.complete) session.exitCode = 1;
    });
}

function formatReport(report: ImportReport): string[] {
  const { boards, lanes, jobs, notes, more_notes: more } = report;
  const paused = boards.filter((board) => board.paused && !board.archived);
  const next = [
    lanes.some(({ state }) => state === "proposed") && "Accept lanes: muster lanes discover",
    jobs.some(({ state }) => state === "added") && "Read the jobs, and confirm each: muster cron list",
    ...paused.map(({ board }) => `Once Hermes has stopped: muster resume --board ${board}`),
  ];
  return [
    oneLine(`From ${report.source}`),
    ...boards.flatMap((board) => formatBoard(board, report.dry_run)),
    ...section(
      "Lanes",
      lanes.map(({ name, state }) => `${name}: ${state === "exists" ? "a lane has this name already" : state}`),
    ),
    ...section(
      "Jobs",
      jobs.map(({ name, state }) => oneLine(`${name}: ${describeImportedJob(report, state)}`)),
    ),
    ...Object.entries(NOTE_HEADINGS).flatMap(([kind, heading]) =>
      section(
        heading,
        notes
          .filter((note) => note.kind === kind)
          .map(({ board, task_id, message }) => oneLine([task_id ?? board, message].filter(Boolean).join(": "))),
      ),
    ),
    ...(more > 0 ? [`  And ${plural(more, "more note")}.`] : []),
    ...section("Next", report.dry_run ? null : next.filter((step) => step !== false)),
    "",
    describeImport(report),
  ];
}

function formatBoard({ board, paused, archived, counts }: BoardReport, dryRun: boolean): string[] {
  const rows = Object.entries(counts).map(([thing, n]) => [thing, n.source, n.added, n.already, n.missing]);
  const lines = table(["", "in Hermes", dryRun ? "to add" : "added", "here already", "missing"], rows, "");
  return ["", `Board ${board}${archived ? " (archived)" : paused ? " (paused)" : ""}:`, indent(lines.join("\n"))];
}
