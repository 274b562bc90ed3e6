// Whole rows as SQLite stores them, for moving a board between databases whose schemas may differ in age.
// Table and column names here come from the code and the live schema, never from an archive.
import Sqlite from "better-sqlite3";
import type { Home } from "@/lib/platform/system/home";
import type { Queries } from "./database";

/** Times are milliseconds since the epoch, booleans are 0 or 1, and bytes are hexadecimal. */
export type StoredRow = Record<string, string | number | null>;

/**
 * A snapshot has its own connection, since a download may be slow and the shared reader serves one transaction at a
 * time.
 */
export class Snapshot {
  private readonly sqlite: Sqlite.Database;

  constructor(home: Home) {
    this.sqlite = new Sqlite(home.database, { readonly: true, fileMustExist: true });
    this.sqlite.exec("BEGIN");
  }

  /** Oldest first. `where` may name `@board`. */
  select(table: string, where: string, board: string): { count: number; rows: Iterable<StoredRow> } {
    const places = this.sqlite.prepare(`SELECT rowid FROM "${table}" WHERE ${where}`).pluck().all({ board });
    const columns = (this.sqlite.pragma(`table_info("${table}")`) as { name: string; type: string }[]).map(
      ({ name, type }) => (type === "BLOB" ? `iif("${name}" IS NULL, NULL, hex("${name}")) AS "${name}"` : `"${name}"`),
    );
    const one = this.sqlite.prepare<[number], StoredRow>(
      `SELECT ${columns.join(", ")} FROM "${table}" WHERE rowid = ?`,
    );
    function* rows(): Generator<StoredRow> {
      for (const place of Float64Array.from(places as number[]).sort()) yield one.get(place) as StoredRow;
    }
    return { count: places.length, rows: { [Symbol.iterator]: rows } };
  }

  all(table: string): StoredRow[] {
    return this.sqlite.prepare<[], StoredRow>(`SELECT * FROM "${table}"`).all();
  }

  close(): void {
    this.sqlite.close();
  }
}

export interface Column {
  name: string;
  numeric: boolean;
  bytes: boolean;
}

export async function columnsOf(db: Queries, table: string): Promise<Column[]> {
  const found = await db.$queryRaw<{ name: string; type: string }[]>`
    SELECT name, type FROM pragma_table_info(${table})`;
  return found.map(({ name, type }) => ({ name, numeric: type !== "TEXT" && type !== "BLOB", bytes: type === "BLOB" }));
}

export async function takenAmong(db: Queries, table: string, column: string, values: string[]): Promise<string[]> {
  const rows = await db.$queryRawUnsafe<{ taken: string }[]>(
    `SELECT "${column}" AS taken FROM "${table}" WHERE "${column}" IN (SELECT value FROM json_each(?))`,
    JSON.stringify(values),
  );
  return rows.map((row) => row.taken);
}

/** The table's other columns get their defaults. */
export function insertStored(db: Queries, table: string, columns: Column[], rows: StoredRow[]): Promise<number> {
  return db.$executeRawUnsafe(
    `INSERT INTO "${table}" (${columns.map(({ name }) => `"${name}"`).join(", ")})
      SELECT ${columns.map(({ bytes }, place) => (bytes ? `unhex(value ->> ${place})` : `value ->> ${place}`)).join(", ")} FROM json_each(?) ORDER BY key`,
    JSON.stringify(rows.map((row) => columns.map(({ name }) => row[name]))),
  );
}

/** What rule of the database a write broke, if that is why it failed. */
export function brokenRule(error: unknown): string | null {
  if (error instanceof Sqlite.SqliteError) return error.code.startsWith("SQLITE_CONSTRAINT") ? error.message : null;
  type Failure = { meta?: { driverAdapterError?: { cause?: { originalCode?: string; originalMessage?: string } } } };
  const cause = (error as Failure | undefined)?.meta?.driverAdapterError?.cause;
  return cause?.originalCode?.startsWith("SQLITE_CONSTRAINT") ? (cause.originalMessage ?? cause.originalCode) : null;
}
