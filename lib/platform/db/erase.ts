// What erasing needs from SQLite: a walk over whatever tables there are, and the removal of what old rows leave behind.
import { setImmediate as nextTurn, setTimeout as sleep } from "node:timers/promises";
import Sqlite from "better-sqlite3";
import { errorCode } from "@/lib/platform/system/files";
import type { Database, Queries } from "./database";
import { TRIGGERS } from "./triggers";

const SLICE_ROWS = 1000;
const MERGED_PAGES = 200;
/** Other connections are waited for in short spells, between which this process goes on serving. */
const SPELL_MS = 40;
const SPELLS = { forWriter: 400, forReaders: 30 };

/** The triggers that keep history as it was written. */
const GUARDS: Record<string, string> = { Event: "event_unchanged", Handoff: "handoff_unchanged" };

export interface TextTable {
  name: string;
  /** Those that hold text or bytes. `identifies` is true of a key, and of a part of one. */
  columns: { name: string; identifies: boolean }[];
}

export interface TextRow {
  /** Where the row is in its table. For a table with an integer id, that is the id. */
  place: number;
  values: Record<string, string | Buffer | null>;
}

type Select = <Result>(sql: string, values?: unknown[]) => Promise<Result[]>;

type Slices = AsyncGenerator<{ table: TextTable; rows: TextRow[] }>;

/** The rows that hold any of these bytes, a slice of a table at a time. No transaction is open between two slices. */
export function rowsHolding(database: Database, anchors: Buffer[]): Slices {
  return walk((sql, values) => database.read(async (db) => db.direct.select(sql, values)), anchors);
}

/** The same for a backup's database, of any format. */
export async function* copiedRowsHolding(file: string, anchors: Buffer[]): Slices {
  const sqlite = new Sqlite(file, { readonly: true, fileMustExist: true });
  try {
    yield* walk(async (sql, values = []) => sqlite.prepare(sql).all(values) as never[], anchors);
  } finally {
    sqlite.close();
  }
}

async function* walk(select: Select, anchors: Buffer[]): Slices {
  for (const table of await textTables(select)) {
    const tests = table.columns.flatMap(({ name }) => anchors.map(() => `instr(CAST("${name}" AS BLOB), ?)`));
    const sought = table.columns.flatMap(() => anchors);
    const slice = `SELECT rowid AS place FROM "${table.name}" WHERE rowid > ? ORDER BY rowid LIMIT ${SLICE_ROWS}`;
    const holding = `${selectionOf(table)} WHERE rowid > ? AND rowid <= ? AND (${tests.join(" OR ")})`;
    for (let after = Number.MIN_SAFE_INTEGER; ; await nextTurn()) {
      const [end] = await select<{ last: number | null }>(`SELECT max(place) AS last FROM (${slice})`, [after]);
      if (typeof end?.last !== "number") break;
      const rows = (await select<Selected>(holding, [after, end.last, ...sought])).map(toTextRow);
      if (rows.length > 0) yield { table, rows };
      after = end.last;
    }
  }
}

/** The search index is no ordinary table, and is left out: it is made again from the rows. */
async function textTables(select: Select): Promise<TextTable[]> {
  const columns = await select<{ owner: string; name: string; identifies: number }>(
    `SELECT t.name AS owner, c.name AS name, c.pk > 0 OR c.name IN (
        SELECT part.name FROM pragma_index_list(t.name) i, pragma_index_info(i.name) part WHERE i."unique") AS identifies
      FROM pragma_table_list t, pragma_table_info(t.name) c
      WHERE t.schema = 'main' AND t.type = 'table' AND t.name NOT LIKE 'sqlite%' AND c.type IN ('TEXT', 'BLOB')
      ORDER BY t.name, c.cid`,
  );
  return [...new Set(columns.map(({ owner }) => owner))].map((table) => ({
    name: table,
    columns: columns
      .filter(({ owner }) => owner === table)
      .map(({ name, identifies }) => ({ name, identifies: identifies === 1 })),
  }));
}

type Selected = { _place: number } & Record<string, unknown>;

function selectionOf({ name, columns }: TextTable): string {
  return `SELECT rowid AS _place, ${columns.map((column) => `"${column.name}"`).join(", ")} FROM "${name}"`;
}

function toTextRow({ _place: place, ...values }: Selected): TextRow {
  return { place, values: values as TextRow["values"] };
}

/** The rows as they are now, since they may have changed after the walk saw them. */
export async function readAgain(db: Queries, table: TextTable, rows: TextRow[]): Promise<TextRow[]> {
  const sql = `${selectionOf(table)} WHERE rowid IN (SELECT value FROM json_each(?))`;
  return db.direct.select<Selected>(sql, [JSON.stringify(rows.map(({ place }) => place))]).map(toTextRow);
}

/**
 * The one way to change an event or a hand-off. Its guard is away only inside this transaction, so no other connection
 * ever finds it missing, and a crash puts it back.
 */
export async function overwriteRows(db: Queries, table: string, rows: TextRow[]): Promise<void> {
  if (rows.length === 0) return;
  const guard = GUARDS[table];
  if (guard) await db.direct.execute(`DROP TRIGGER IF EXISTS ${guard}`);
  for (const { place, values } of rows) {
    const columns = Object.keys(values).map((name) => `"${name}" = ?`);
    const sql = `UPDATE "${table}" SET ${columns.join(", ")} WHERE rowid = ?`;
    await db.direct.execute(sql, [...Object.values(values), place]);
  }
  if (guard) await db.direct.execute(`CREATE TRIGGER ${guard} ${TRIGGERS[guard]}`);
}

/** FTS5 only marks a removed token as gone. The token itself goes when all segments are merged into one. */
export async function purgeIndex(database: Database): Promise<void> {
  for (const table of ["SearchTitles", "SearchText"]) {
    const merge = (pages: number): Promise<boolean> =>
      database.write(async ({ direct }) => {
        const changes = (): number => direct.select<{ n: number }>("SELECT total_changes() AS n")[0]?.n ?? 0;
        const before = changes();
        await direct.execute(`INSERT INTO ${table} (${table}, rank) VALUES ('merge', ${pages})`);
        return changes() - before >= 2;
      });
    // A negative number starts a merge of everything, and a positive one carries it on.
    for (let pages = -MERGED_PAGES; await merge(pages); pages = MERGED_PAGES) await nextTurn();
  }
}

/**
 * Writes the file afresh, so that no free page or gap keeps old bytes, and then empties the WAL. False if another
 * connection was in the way: one that is reading keeps the old pages alive.
 */
export async function dropFreedBytes(file: string): Promise<boolean> {
  const sqlite = new Sqlite(file, { fileMustExist: true, timeout: SPELL_MS });
  try {
    sqlite.pragma("synchronous = FULL");
    const checkpoint = (): boolean => sqlite.pragma("wal_checkpoint(TRUNCATE)", { simple: true }) === 0;
    return (
      (await persist(SPELLS.forWriter, () => !!sqlite.exec("VACUUM"))) && (await persist(SPELLS.forReaders, checkpoint))
    );
  } finally {
    sqlite.close();
  }
}

async function persist(spells: number, attempt: () => boolean): Promise<boolean> {
  for (let spell = 0; spell < spells; spell++) {
    try {
      if (attempt()) return true;
    } catch (error) {
      if (!errorCode(error)?.startsWith("SQLITE_BUSY")) throw error;
    }
    await sleep(SPELL_MS);
  }
  return false;
}
