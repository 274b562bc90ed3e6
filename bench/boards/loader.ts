import Sqlite from "better-sqlite3";

type Row = Record<string, string | number | null>;

/** Gives the new row's id. All rows of a table must have the keys of its first, in that order. */
export type Insert = (table: string, row: Row) => number;

/** Fills a database in one transaction, without its indexes and triggers, which are made again afterwards. */
export function bulkLoad(file: string, fill: (insert: Insert, sqlite: Sqlite.Database) => void): void {
  const sqlite = new Sqlite(file, { fileMustExist: true });
  sqlite.exec(`PRAGMA journal_mode = MEMORY; PRAGMA synchronous = OFF; PRAGMA foreign_keys = OFF;
    PRAGMA cache_size = -500000; BEGIN`);
  const lifted = sqlite
    .prepare<[], Row>("SELECT type, name, sql FROM sqlite_schema WHERE type IN ('index', 'trigger') AND sql NOT NULL")
    .all();
  for (const { type, name } of lifted) sqlite.exec(`DROP ${type} "${name}"`);

  const statements = new Map<string, Sqlite.Statement>();
  const prepare = (table: string, columns: string[]): Sqlite.Statement => {
    const statement = sqlite.prepare(`INSERT INTO ${table} (${columns}) VALUES (${columns.map(() => "?")})`);
    statements.set(table, statement);
    return statement;
  };
  fill((table, row) => {
    const statement = statements.get(table) ?? prepare(table, Object.keys(row));
    return Number(statement.run(Object.values(row)).lastInsertRowid);
  }, sqlite);

  for (const { sql } of lifted) sqlite.exec(String(sql));
  sqlite.exec("COMMIT; PRAGMA journal_mode = WAL");
  sqlite.close();
}
