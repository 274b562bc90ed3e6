import type { Queries } from "./database";
import type { Prisma } from "./generated/prisma/client";

export interface BulkRows {
  Card: Prisma.CardCreateManyInput;
  Run: Prisma.RunCreateManyInput;
  Attachment: Prisma.AttachmentCreateManyInput;
  Handoff: Prisma.HandoffCreateManyInput;
  Comment: Prisma.CommentCreateManyInput;
  Event: Prisma.EventCreateManyInput;
  Attention: Prisma.AttentionCreateManyInput;
  ImportedCard: Prisma.ImportedCardCreateManyInput;
}

/** As `createMany`, in one statement with one parameter. Every row must have the keys of the first. */
export async function insertRows<Table extends keyof BulkRows>(
  db: Queries,
  table: Table,
  rows: readonly BulkRows[Table][],
): Promise<void> {
  const [first] = rows;
  if (!first) return;
  const columns = Object.keys(first) as (keyof BulkRows[Table] & string)[];
  const values = rows.map((row) => columns.map((name) => (row[name] instanceof Date ? Number(row[name]) : row[name])));
  // Unless the rows are materialized, SQLite parses each row again for each of its columns.
  await db.$executeRawUnsafe(
    `WITH given AS MATERIALIZED (SELECT jsonb(value) AS value FROM json_each(?))
     INSERT INTO "${table}" (${columns.map((name) => `"${name}"`).join(", ")})
     SELECT ${columns.map((_, index) => `value ->> ${index}`).join(", ")} FROM given`,
    JSON.stringify(values),
  );
}

/** The id stays the last only while the caller holds the write lock. */
export async function lastRowId(db: Queries, table: string): Promise<number> {
  const [row] = await db.$queryRaw<{ seq: bigint }[]>`SELECT seq FROM sqlite_sequence WHERE name = ${table}`;
  return Number(row?.seq ?? 0);
}

/** The board's unfinished cards whose status or flag disagrees with their parents. */
export async function cardsAtOddsWithParents(db: Queries, board: string): Promise<string[]> {
  const open = `SELECT 1 FROM Link JOIN Card parent ON parent.id = parentId
    WHERE childId = Card.id AND kind = 'gates' AND parent.completedAt IS NULL`;
  const rows = await db.$queryRawUnsafe<{ id: string }[]>(
    `SELECT id FROM Card WHERE boardSlug = ? AND status NOT IN ('done', 'archived') AND NOT reference
     AND (status IN ('todo', 'ready') AND (status = 'todo') <> EXISTS (${open})
       OR orphaned <> EXISTS (${open} AND parent.status = 'archived'))`,
    board,
  );
  return rows.map(({ id }) => id);
}
