import type { CardRow } from "@/lib/cards";
import { HIDDEN_TITLE } from "@/lib/model/versions";
import type { HandoffView } from "@/lib/model/views/history";
import type { Context } from "@/lib/platform/context";
import { toHandoffView } from "./handoff-record";

export interface ContextParent {
  id: string;
  title: string;
  status: string;
  handoff: HandoffView | null;
}

export interface ContextFile {
  attachment_id: number;
  card: string;
  filename: string;
  size: number;
  /** Relative to the run's inputs folder. */
  path: string;
}

export type UnplacedFile = Omit<ContextFile, "path">;

/** Every parent that the caller may see, oldest first, with the hand-off that it is done with. A hidden one gives nothing. */
export async function parentsOf({ db, actor }: Context, card: CardRow): Promise<ContextParent[]> {
  const links = await db.direct.all("Link", { childId: card.id, kind: "gates" }, ["parentId"]);
  if (links.length === 0) return [];
  const columns = ["seq", "id", "title", "status", "handoffId", "completedAt", "hiddenAt", "tenant"] as const;
  const all = await db.direct.all("Card", { id: links.map(({ parentId }) => parentId) }, columns);
  const parents = all.filter(({ tenant }) => actor.tenant === undefined || tenant === actor.tenant);
  const ids = parents.flatMap(({ completedAt, hiddenAt, handoffId }) => (completedAt && !hiddenAt && handoffId) || []);
  const handoffs = new Map(
    (await db.direct.all("Handoff", { id: ids })).map((row) => [row.cardId, toHandoffView(row)]),
  );
  return parents
    .sort((a, b) => a.seq - b.seq)
    .map(({ id, title, status, hiddenAt }) => ({
      id,
      title: hiddenAt ? HIDDEN_TITLE : title,
      status,
      handoff: handoffs.get(id) ?? null,
    }));
}

/** The card's attachments and its parents' artifacts. `gone` are the artifacts that an admin has erased. */
export async function inputsOf(
  { db }: Context,
  cardId: string,
  underReview: HandoffView | null,
  parents: ContextParent[],
): Promise<{ files: ContextFile[]; gone: UnplacedFile[] }> {
  const cards = [cardId, ...parents.flatMap(({ id, handoff }) => (handoff?.artifacts.length ? id : []))];
  const rows = await db.direct.all("Attachment", { cardId: cards }, ["id", "cardId", "filename", "size", "removedAt"]);
  const present = rows.filter(({ removedAt }) => removedAt === null);
  const own = present
    .filter((row) => row.cardId === cardId)
    .sort((a, b) => b.id - a.id)
    .map(({ id, filename, size }) => ({ attachment_id: id, card: cardId, filename, size }));
  const artifactsOf = (card: string, handoff: HandoffView | null): UnplacedFile[] =>
    handoff?.artifacts.map(({ attachment_id, filename, size }) => ({ attachment_id, card, filename, size })) ?? [];
  // A file that was attached later must not take the place of the one that a reviewer is to decide on.
  const wanted = [
    ...artifactsOf(cardId, underReview),
    ...own,
    ...parents.flatMap(({ id, handoff }) => artifactsOf(id, handoff)),
  ];
  const distinct = [...new Map(wanted.map((file) => [file.attachment_id, file])).values()];
  const ids = new Set(present.map(({ id }) => id));
  return {
    files: placeFiles(distinct.filter(({ attachment_id: id }) => ids.has(id))),
    gone: distinct.filter(({ attachment_id: id }) => !ids.has(id)),
  };
}

/** The first file of a name gets `<card>/<name>`; a namesake goes in a folder of its own. */
function placeFiles(files: UnplacedFile[]): ContextFile[] {
  const taken = new Set<string>();
  return files.map((file) => {
    const plain = `${file.card}/${file.filename}`;
    // Some file systems tell neither case nor the two spellings of an accent apart.
    const key = plain.normalize().toUpperCase().toLowerCase();
    const path = taken.has(key) ? `${file.card}.${file.attachment_id}/${file.filename}` : plain;
    taken.add(key);
    return { ...file, path };
  });
}
