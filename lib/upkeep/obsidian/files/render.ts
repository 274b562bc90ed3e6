import { COLUMNS, STATUSES } from "@/lib/model/statuses";
import type { VaultCard, VaultSnapshot } from "@/lib/model/views/vault";
import { link, literal, NOTICE, OWN_KEY } from "./text";

const UNMAPPED = "unmapped";

/** The plugin's buttons would make edits that the next sync undoes. */
const SETTINGS = {
  "kanban-plugin": "board",
  "show-checkboxes": false,
  "show-add-list": false,
  "show-archive-all": false,
};

/** Holds no time of its own, so that an unchanged board gives the same bytes. */
export function renderBoard({ board, archived, cards }: VaultSnapshot, notesFolder?: string): string {
  const lists = new Map<string, string[]>([...(archived ? STATUSES : COLUMNS), UNMAPPED].map((name) => [name, []]));
  for (const card of cards) (lists.get(card.status) ?? lists.get(UNMAPPED))?.push(item(card, lists, notesFolder));
  const blocks = [
    ["---", "kanban-plugin: board", `${OWN_KEY}: ${JSON.stringify(board.slug)}`, "---"],
    [`> A copy of ${link(board.name, board.url)}${archived ? "" : ", without archived cards"}. ${NOTICE}`],
    ...[...lists].flatMap(([name, items]) => [[`## ${name.charAt(0).toUpperCase()}${name.slice(1)}`], items]),
    ["%% kanban:settings", "```", JSON.stringify(SETTINGS), "```", "%%"],
  ];
  return `${blocks
    .filter((lines) => lines.length > 0)
    .map((lines) => lines.join("\n"))
    .join("\n\n")}\n`;
}

function item(card: VaultCard, lists: ReadonlyMap<string, unknown>, notesFolder?: string): string {
  const parts = [
    link(card.title, card.url),
    notesFolder === undefined ? literal(card.id) : link(card.id, notePath(notesFolder, card.id)),
    !lists.has(card.status) && `status ${literal(card.status)}`,
    card.assignee && literal(card.assignee),
    card.priority !== 0 && `P${card.priority}`,
  ];
  // The plugin's ids have no underscore.
  const blockId = card.id.replace(/[^A-Za-z0-9]/g, "-");
  return `- [${card.status === "done" ? "x" : " "}] ${parts.filter(Boolean).join(" · ")} ^${blockId}`;
}

export function noteName(cardId: string): string {
  return `${cardId.replace(/[^\w-]/g, "-")}.md`;
}

function notePath(folder: string, cardId: string): string {
  return [...folder.split("/").filter(Boolean), noteName(cardId)].map(encodeURIComponent).join("/");
}
