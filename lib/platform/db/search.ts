// The full-text index. Triggers put each changed card in SearchQueue, and lib/cards/search turns its text into tokens,
// so the file needs no function or tokenizer that a plain sqlite3 lacks.
import type { Queries } from "./database";

/**
 * A word as its consecutive tokens. An open phrase also matches when its last token is only the start of an indexed
 * token.
 */
export interface Phrase {
  tokens: string[];
  open?: boolean;
}

export interface IndexQuery {
  /** `rest` is the cards that match, but not by their titles alone. */
  part: "titles" | "rest" | "all";
  /** A card must hold one phrase of each group. */
  groups: Phrase[][];
  before?: number;
  limit: number;
}

export interface IndexEntry {
  seq: number;
  /** Tokens, parted by spaces. Absent for a card that must not be found. */
  tokens?: { title: string; all: string };
}

/** The migration gives every shorter prefix an index. Without one, FTS5 would read all matches to return the first. */
export const TOKEN_CHARACTERS = 6;

const BATCH_CARDS = 200;
const BATCH_BYTES = 512 * 1024;

/** Newest first, which is the order of the index. Queued cards are left out, since their entries are stale. */
export async function matchIndex(db: Queries, { part, groups, before, limit }: IndexQuery): Promise<number[]> {
  const match = groups.map((group) => `(${group.map(quote).join(" OR ")})`).join(" AND ");
  const table = part === "titles" ? "SearchTitles" : "SearchText";
  const notByTitle = "AND rowid NOT IN (SELECT rowid FROM SearchTitles WHERE SearchTitles MATCH ?)";
  const rows = await db.$queryRawUnsafe<{ seq: bigint }[]>(
    `SELECT rowid AS seq FROM ${table} WHERE ${table} MATCH ? AND rowid < CAST(? AS INTEGER)
      AND rowid NOT IN (SELECT seq FROM SearchQueue) ${part === "rest" ? notByTitle : ""} ORDER BY rowid DESC LIMIT ?`,
    ...[match, before ?? Number.MAX_SAFE_INTEGER, ...(part === "rest" ? [match] : []), limit],
  );
  return rows.map((row) => Number(row.seq));
}

function quote({ tokens, open }: Phrase): string {
  const short = [...(tokens.at(-1) ?? "")].length < TOKEN_CHARACTERS;
  return `"${tokens.join(" ").replaceAll('"', '""')}"${open && short ? "*" : ""}`;
}

/** The newest queued cards: few enough, and small enough, that indexing them holds the write lock only briefly. */
export async function nextToIndex(db: Queries): Promise<number[]> {
  const rows = await db.$queryRaw<{ seq: bigint; bytes: bigint }[]>`
    SELECT seq, coalesce((SELECT octet_length(body) FROM Card WHERE seq = q.seq), 0) AS bytes
    FROM SearchQueue q ORDER BY seq DESC LIMIT ${BATCH_CARDS}`;
  const batch: number[] = [];
  let bytes = 0;
  for (const row of rows) {
    if (bytes > BATCH_BYTES) break;
    batch.push(Number(row.seq));
    bytes += Number(row.bytes);
  }
  return batch;
}

export async function storeIndexEntries(db: Queries, entries: IndexEntry[]): Promise<void> {
  const seqs = JSON.stringify(entries.map(({ seq }) => seq));
  // Entries are written in rising order, since FTS5 starts a new segment whenever a rowid goes down.
  const rising = entries.toSorted((a, b) => a.seq - b.seq);
  for (const [table, part] of [
    ["SearchTitles", "title"],
    ["SearchText", "all"],
  ] as const) {
    const rows = JSON.stringify(rising.flatMap(({ seq, tokens }) => (tokens ? [[seq, tokens[part]]] : [])));
    await db.$executeRawUnsafe(`DELETE FROM ${table} WHERE rowid IN (SELECT value FROM json_each(?))`, seqs);
    await db.$executeRawUnsafe(
      `INSERT INTO ${table} (rowid, tokens) SELECT value ->> 0, value ->> 1 FROM json_each(?)`,
      rows,
    );
  }
  await db.$executeRaw`DELETE FROM SearchQueue WHERE seq IN (SELECT value FROM json_each(${seqs}))`;
}
