import type { Command } from "@commander-js/extra-typings";
import { firstLine } from "@/lib/model/format";
import { describeSource, FIELD_WORDS, labelFlag, MANIFEST_FIELDS, MECHANISM_WORDS } from "@/lib/model/manifest";
import type { LoopSummary, ManifestView } from "@/lib/model/views/manifest";
import { atLeast } from "../../options";
import { verb } from "../../program";
import type { Session } from "../../session";
import { oneLine, section, table } from "../../text";

const CHOOSER = section(
  "Which one fits (a slash command is typed in `muster chat`)",
  Object.values(MECHANISM_WORDS).flatMap(({ label, fits, start }) => [
    `${label.padEnd(11)}${fits}`,
    `${"".padEnd(11)}${start}`,
  ]),
);

export function manifestVerb(program: Command, session: Session): void {
  verb(program, "manifest", "List the live loops, or show what is in force for a card, job or conversation")
    .argument("[id]")
    .option("--limit <count>", "the most jobs, cards and conversations to list, of each; 100 unless given", atLeast(1))
    .addHelpText("after", CHOOSER.join("\n"))
    .action(async (id, { limit }) => {
      if (id === undefined)
        return session.report(await session.call("manifest.list", { board: session.namedBoard, limit }), formatLoops);
      await session.report(await session.call("manifest.show", { id }), (manifests) =>
        manifests.length > 0
          ? manifests.flatMap(formatManifest).slice(1)
          : ["This conversation has no goal, heartbeat or loop.", ...CHOOSER],
      );
    });
}

function formatLoops({ loops, truncated }: { loops: LoopSummary[]; truncated: boolean }): string[] {
  if (loops.length === 0) return ["Nothing repeats yet.", ...CHOOSER];
  const rows = loops.map(({ id, mechanism, board, state, flags, title }) => [
    id,
    mechanism,
    board,
    state,
    [...new Set(flags.map(labelFlag))].join(", "),
    firstLine(title, 60),
  ]);
  return [
    ...table(["ID", "KIND", "BOARD", "STATE", "FLAGS", "TITLE"], rows, ""),
    ...(truncated ? ["Only the newest are listed. Raise --limit, or name a --board."] : []),
    "",
    "`muster manifest ID` shows one whole, and --help says which kind fits what.",
  ];
}

function formatManifest({ id, mechanism, title, state, fields, flags }: ManifestView): string[] {
  const lines = MANIFEST_FIELDS.flatMap((field) => {
    const said = [
      ...fields[field].map(({ label, value, source }) => `${label}: ${oneLine(value)}  [${describeSource(source)}]`),
      ...flags.filter((flag) => flag.field === field).map((flag) => `! ${labelFlag(flag)}. ${oneLine(flag.message)}`),
    ];
    return (said.length > 0 ? said : ["None"]).map(
      (line, index) => `  ${(index === 0 ? FIELD_WORDS[field].label : "").padEnd(10)}${line}`,
    );
  });
  return ["", `${MECHANISM_WORDS[mechanism].label} ${id} (${state}): ${oneLine(title)}`, ...lines];
}
