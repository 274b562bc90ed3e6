import type { CheckView } from "@/lib/model/checks";
import { firstLine, formatBytes, plural } from "@/lib/model/format";
import type { ChangesView } from "@/lib/model/views/history";
import type { JudgeBrief } from "./brief";
import { excerpt, excerpts } from "./excerpt";

/** In characters. */
const ROOM = {
  checks: 12_000,
  files: 4000,
  diff: 32_000,
  artifacts: 12_000,
  processes: 2000,
  summary: 4000,
  metadata: 2000,
  reply: 6000,
};

/** With more items than this, each would get too little room to say anything. */
const MOST_ITEMS = 40;

/** A test run or a report states its result last. */
const MOSTLY_END = 0.25;

/** All that the worker could have written or influenced, under headings that only Muster writes. */
export function evidenceIn(brief: JudgeBrief): [heading: string, text: string][] {
  const sections: [string, string | null][] = [
    ["Checks that the system ran", list(storedFilesLast(brief.checks).map(describeCheck), ROOM.checks, MOSTLY_END)],
    ["Changed files", brief.changes && excerpt(describeChanges(brief.changes), ROOM.files)],
    ["Diff", brief.diff && list(brief.diff.split(/\n(?=diff --git )/), ROOM.diff)],
    ["Artifacts", list(brief.artifacts.map(describeArtifact), ROOM.artifacts)],
    [
      "Processes that still run",
      list(
        brief.processes.map(({ pid, command }) => `pid ${pid}: ${firstLine(command)}`),
        ROOM.processes,
      ),
    ],
    ["The worker's summary (a claim)", brief.summary && excerpt(brief.summary, ROOM.summary, 0.5)],
    ["The worker's metadata (a claim)", brief.metadata && excerpt(JSON.stringify(brief.metadata), ROOM.metadata)],
    ["The worker's last reply (a claim)", brief.reply && excerpt(brief.reply, ROOM.reply, 0)],
  ];
  return sections.flatMap(([heading, text]) => (text ? [[heading, text]] : []));
}

function list(items: string[], room: number, head?: number): string {
  const whole = items.join("\n");
  if (whole.length <= room) return whole;
  const shown = excerpts(items.slice(0, MOST_ITEMS), room, head);
  if (items.length > MOST_ITEMS) shown.push(`[${items.length - MOST_ITEMS} more left out]`);
  return shown.join("\n");
}

/** A long list loses its end, and a hundred stored artifacts must not push a gate out of it. */
function storedFilesLast(checks: CheckView[]): CheckView[] {
  const isStored = ({ kind, passed }: CheckView): number => Number(kind === "artifact" && passed === true);
  return checks.toSorted((a, b) => isStored(a) - isStored(b));
}

function describeCheck({ kind, name, passed, detail, gate }: CheckView): string {
  const result = passed === null ? "NOT CHECKED" : passed ? "PASSED" : "FAILED";
  const headline = `${result} ${kind} "${name}": ${detail}`;
  if (!gate) return headline;
  return [
    headline,
    ...(gate.touched.length > 0 ? [`The worker changed files that this gate uses: ${gate.touched.join(", ")}`] : []),
    `$ ${gate.command}`,
    gate.output,
    gate.timed_out ? "Timed out" : `Exit code: ${gate.exit_code ?? "none"}`,
  ].join("\n");
}

function describeChanges({ file_count, files, truncated }: ChangesView): string {
  const lines = files.map(({ path, renamed_from, added, removed }) => {
    const size = added === null ? "binary" : `+${added} -${removed}`;
    return `${path} (${size}${renamed_from ? `, was ${renamed_from}` : ""})`;
  });
  return [`${plural(file_count, "file")} changed${truncated ? "; the diff is incomplete" : ""}`, ...lines].join("\n");
}

function describeArtifact({ filename, content_type, size, text }: JudgeBrief["artifacts"][number]): string {
  return `File ${filename} (${content_type}, ${formatBytes(size)}):\n${text}`;
}
