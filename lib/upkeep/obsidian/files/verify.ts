import { unescape as unescapeUrl } from "node:querystring";
import { COLUMNS, STATUSES } from "@/lib/model/statuses";
import type { VaultSnapshot } from "@/lib/model/views/vault";
import { type ParsedList, parseBoard, UnreadableBoard } from "./parse";

export interface Verdict {
  /** The number of cards under each heading, as parsed. */
  lists: Record<string, number>;
  problems: string[];
}

/** Compares what a Markdown parser finds in the text with the snapshot. */
export function verifyBoard(text: string, snapshot: VaultSnapshot): Verdict {
  try {
    const parsed = parseBoard(text);
    const lists = Object.fromEntries(parsed.map(({ name, cards }) => [name, cards.length]));
    return { lists, problems: compare(parsed, snapshot) };
  } catch (error) {
    if (error instanceof UnreadableBoard) return { lists: {}, problems: [error.message] };
    throw error;
  }
}

function compare(parsed: ParsedList[], { archived, cards }: VaultSnapshot): string[] {
  const problems: string[] = [];
  const statuses: readonly string[] = archived ? STATUSES : COLUMNS;
  const names = parsed.map(({ name }) => name.toLowerCase()).join(", ");
  if (names !== [...statuses, "unmapped"].join(", ")) problems.push(`its lists are ${names || "missing"}`);

  const items = parsed.flatMap(({ name, cards }) => cards.map((card) => ({ ...card, list: name.toLowerCase() })));
  if (items.length !== cards.length) problems.push(`it has ${items.length} cards, and the board ${cards.length}`);
  const unclaimed = new Map(items.map((item) => [item.blockId, item]));
  for (const card of cards) {
    const blockId = card.id.replace(/[\W_]/g, "-");
    const item = unclaimed.get(blockId);
    unclaimed.delete(blockId);
    const list = statuses.includes(card.status) ? card.status : "unmapped";
    if (!item) problems.push(`${card.id} is missing`);
    else if (item.list !== list) problems.push(`${card.id} is under ${item.list}, not ${list}`);
    else if (visible(item.title) !== visible(card.title)) problems.push(`${card.id} has another title`);
    else if (item.checked !== (card.status === "done")) problems.push(`${card.id} has the wrong tick`);
    else if (unescapeUrl(item.url) !== unescapeUrl(card.url)) problems.push(`${card.id} does not link back`);
  }
  return [...problems, ...[...unclaimed.keys()].map((id) => `${id} is not on the board`)];
}

function visible(text: string): string {
  return text.replace(/[\s\p{Cc}\p{Cf}\p{Cs}\uFFFD]/gu, "");
}
