import { type Command, Option } from "@commander-js/extra-typings";
import { firstLine } from "@/lib/model/format";
import { SEVERITIES } from "@/lib/model/severities";
import type { DiagnosedCard } from "@/lib/model/views/diagnostics";
import { verb } from "../../program";
import type { Session } from "../../session";
import { oneLine } from "../../text";

export function diagnosticsVerb(program: Command, session: Session): void {
  verb(program, "diagnostics", "List the cards that are in trouble, each with its fix")
    .alias("diag")
    .addOption(new Option("--severity <level>", "this or worse").choices(SEVERITIES))
    .option("--task <id>", "only this card")
    .option("--all", "every board")
    .action(async ({ severity, task, all }) => {
      const scope = task ? session.card(task) : { board: all ? undefined : session.board };
      const { cards, truncated } = await session.call("fleet.diagnostics", { ...scope, severity });
      await session.report(cards, () => (cards.length === 0 ? ["No problems found."] : cards.flatMap(formatCard)));
      if (truncated) session.warn("There were too many cards to look at all of them. Fix these, and ask again.");
    });
}

function formatCard({ task_id, title, status, assignee, board, diagnostics }: DiagnosedCard): string[] {
  return [
    `${task_id}  ${oneLine(firstLine(title, 80))} (${status}, ${assignee ?? "unassigned"}, on ${board})`,
    ...diagnostics.flatMap((found) => [
      `  [${found.severity}] ${found.kind}: ${oneLine(found.title)}`,
      `    ${oneLine(found.detail)}`,
      ...found.actions.map(({ label, command }) => `    ${label}: ${command}`),
    ]),
    "",
  ];
}
