import type { Command } from "@commander-js/extra-typings";
import { SEARCH_SOURCES } from "@/lib/model/search-sources";
import type { SearchHit } from "@/lib/model/views/search";
import { atLeast } from "../../options";
import { verb } from "../../program";
import type { Session } from "../../session";
import { indent, oneLine } from "../../text";

export function searchVerb(program: Command, session: Session): void {
  verb(program, "search", "Search the board's cards, comments and hand-offs")
    .argument("<words...>", "plain words, or a card's id")
    .option("--all-boards", "search every board that you see")
    .option("--limit <count>", "20 unless given, and at most 100", atLeast(1))
    .option("--after <cursor>", "continue from where a page ended")
    .action(async (words, { allBoards, limit, after }) => {
      const board = allBoards ? undefined : session.board;
      const page = await session.call("cards.search", { query: words.join(" "), board, limit, after });
      if (session.options.json) return session.print.json(page);
      await session.print.lines([
        ...page.hits.flatMap((hit) => formatHit(hit, allBoards)),
        ...(page.hits.length === 0 ? [`No matching cards${board ? ` on the board "${board}"` : ""}.`] : []),
        ...(page.next ? [`There are more: add --after ${page.next}`] : []),
        ...(page.indexing ? ["Many cards have just arrived, and some cannot be found yet."] : []),
      ]);
    });
}

function formatHit({ id, status, board, title, snippet }: SearchHit, withBoard?: boolean): string[] {
  const heading = oneLine(`${id}  ${status.padEnd(9)}  ${withBoard ? `[${board}] ` : ""}${title}`);
  if (!snippet) return [heading];
  const marked = snippet.parts.map(({ text, match }) => (match ? `«${text}»` : text)).join("");
  return [heading, indent(oneLine(`${SEARCH_SOURCES[snippet.source]}: ${marked}`), " ".repeat(id.length + 2))];
}
