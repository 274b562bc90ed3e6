import type { VaultCard, VaultSnapshot } from "@/lib/model/views/vault";
import { noteName } from "./render";
import { fenced, link, literal, NOTICE, OWN_KEY, oneLine } from "./text";

/** How every note of a board starts, and nothing else does. */
export function noteOpening(board: string): string {
  return `---\n${OWN_KEY}: ${JSON.stringify(board)}\nmuster-card: `;
}

/** The text of each card's note, by its file name. */
export function renderNotes({ board, cards }: VaultSnapshot): Map<string, string> {
  const present = new Set(cards.map((card) => card.id));
  return new Map(cards.map((card) => [noteName(card.id), renderNote(board.slug, card, present)]));
}

function renderNote(board: string, card: VaultCard, present: ReadonlySet<string>): string {
  const { note } = card;
  const parents = (note?.parents ?? []).map((id) => (present.has(id) ? link(id, noteName(id)) : literal(id)));
  const facts = Object.entries({
    Assignee: card.assignee && literal(card.assignee),
    Tenant: note?.tenant && literal(note.tenant),
    "Depends on": parents.join(", "),
  }).flatMap(([name, value]) => (value ? `- ${name}: ${value}` : []));
  const texts = Object.entries({ "Held because": note?.hold_reason, Description: note?.body, Result: note?.result });
  const properties = `status: ${JSON.stringify(oneLine(card.status))}\npriority: ${card.priority}`;
  const blocks = [
    `${noteOpening(board)}${JSON.stringify(card.id)}\n${properties}\n---`,
    `# ${literal(card.title)}`,
    `> A copy of ${link(card.id, card.url)}. ${NOTICE}`,
    facts.join("\n"),
    ...texts.map(([heading, text]) => text?.trim() && `## ${heading}\n\n${fenced(text)}`),
  ];
  return `${blocks.filter(Boolean).join("\n\n")}\n`;
}
