import type { Command } from "@commander-js/extra-typings";
import type { Input } from "@/lib/api/operations/types";
import { isRefusal, messageOf, Refusal } from "@/lib/model/errors";
import { firstLine, plural } from "@/lib/model/format";
import { LIMITS } from "@/lib/model/limits";
import { OUTLOOKS } from "@/lib/model/orchestration";
import type { GraphView, PlannedCard } from "@/lib/model/views/orchestration";
import { readText, STDIN } from "../../input/files";
import { usageError } from "../../options";
import { writeVerb } from "../../program";
import type { Session } from "../../session";
import { table } from "../../text";

type Cards = Input<"cards.createGraph">["cards"];

export function graphVerb(program: Command, session: Session): void {
  writeVerb(program, "graph", "Create a graph of cards from a file: all of them, or none")
    .argument("<file>", "a list of cards in JSON or YAML, or - for standard input")
    .option("--repo <name>", "the repository of each card that asks for no workspace, in place of the file's")
    .option("--dry-run", "create nothing, and say what would start")
    .action(async (file, { dryRun, repo }) => {
      const text = await readText(session.io, file, LIMITS.requestBytes);
      const { cards, repo: named } = await parseGraph(text, file === STDIN ? "Standard input" : file);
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

/** Finds the list of cards. What is in them is the operation's to check. */
async function parseGraph(text: string, source: string): Promise<{ cards: Cards; repo?: string }> {
  const value = await parseDocument(text, source);
  if (Array.isArray(value)) return { cards: value };
  const { cards, repo, ...rest } = (value ?? {}) as { cards?: unknown; repo?: string };
  if (!Array.isArray(cards))
    throw usageError(`${source} must hold a list of cards, or an object with one under "cards".`);
  const [stray] = Object.keys(rest);
  if (stray !== undefined)
    throw usageError(`${source} has "${stray}" beside "cards". Settings go on each card, except "repo".`);
  return { cards, repo };
}

async function parseDocument(text: string, source: string): Promise<unknown> {
  // JSON is YAML too, and this parser, unlike JSON's own, refuses a field that is given twice.
  const { parseYaml } = await import("@/lib/platform/system/yaml");
  try {
    const value = parseYaml(text, { merge: true, maxAliasCount: LIMITS.batchCards });
    // An alias can make a value contain itself, which could not be sent.
    return JSON.parse(JSON.stringify(value));
  } catch (error) {
    throw usageError(`${source} is neither JSON nor YAML: ${firstLine(messageOf(error)).replace(/:$/, ".")}`);
  }
}

/** "cards.3.title is required" leaves the reader counting, so this names the card as the file does. */
function byKey(error: unknown, cards: Cards): unknown {
  const match = isRefusal(error) && /^cards\.(\d+)(?:\.| )(.*)$/s.exec(error.message);
  if (!match) return error;
  const index = Number(match[1]);
  return new Refusal(error.code, `Card "${cards[index]?.key ?? `#${index + 1}`}": ${match[2]}`, error.details);
}
