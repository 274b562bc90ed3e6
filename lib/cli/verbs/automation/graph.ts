import type { Command } from "@commander-js/extra-typings";
import { isRefusal, Refusal } from "@/lib/model/errors";
import { firstLine, plural } from "@/lib/model/format";
import { LIMITS } from "@/lib/model/limits";
import { OUTLOOKS } from "@/lib/model/orchestration";
import type { GraphView, PlannedCard } from "@/lib/model/views/orchestration";
import { readText, STDIN } from "../../input/files";
import { type GraphCards, parseGraph } from "../../input/graph-file";
import { writeVerb } from "../../program";
import type { Session } from "../../session";
import { table } from "../../text";

export function graphVerb(program: Command, session: Session): void {
  writeVerb(program, "graph", "Create a graph of cards from a file: all of them, or none")
    .argument("<file>", "a list of cards in JSON or YAML, or - for standard input")
    .option("--repo <name>", "the repository of each card that asks for no workspace, in place of the file's")
    .option("--dry-run", "create nothing, and say what would start")
    .action(async (file, { dryRun, repo }) => {
      const text = await readText(session.io, file, LIMITS.requestBytes);
      const { cards, repo: named } = await parseGraph(session.io, text, file === STDIN ? "Standard input" : file);
      const input = { board: session.board, cards, repo: repo ?? named, dry_run: dryRun };
      // A preview must not use up the idempotency key of the real thing.
      const sent = dryRun ? session.call("cards.createGraph", input) : session.write("cards.createGraph", input);
      const graph = await sent.catch((error: unknown) => Promise.reject(byKey(error, cards)));
      await session.report(graph, formatGraph);
      warnOfGraph(session, graph);
    });
}

export function formatGraph({ dry_run, cards, starts }: GraphView): string[] {
  const count = plural(cards.filter((card) => card.outlook !== "exists").length, "card");
  const summary = dry_run
    ? `Would create ${count}, of which ${starts.length} would start at once. Nothing was written.`
    : `Created ${count}; ${starts.length} can start at once.`;
  return [...formatPlannedCards(cards), summary];
}

export function formatPlannedCards(cards: PlannedCard[]): string[] {
  const rows = cards.map(({ key, id, assignee, outlook, parents, title }) => [
    key,
    id,
    assignee,
    OUTLOOKS[outlook],
    firstLine(parents.join(", "), 40) || null,
    title,
  ]);
  return table(["KEY", "ID", "ASSIGNEE", "OUTLOOK", "AFTER", "TITLE"], rows, "No new cards.");
}

export function warnOfGraph(session: Session, { warnings, unknown_assignees }: GraphView): void {
  session.warn(
    ...warnings,
    ...unknown_assignees.map((name) => `Warning: no lane or person is named "${name}", so its cards would wait.`),
  );
}

/** "cards.3.title is required" leaves the reader counting, so this names the card as the file does. */
function byKey(error: unknown, cards: GraphCards): unknown {
  const match = isRefusal(error) && /^cards\.(\d+)(?:\.| )(.*)$/s.exec(error.message);
  if (!match) return error;
  const index = Number(match[1]);
  return new Refusal(error.code, `Card "${cards[index]?.key ?? `#${index + 1}`}": ${match[2]}`, error.details);
}
