import { join } from "node:path";
import Sqlite from "better-sqlite3";
import type { Install } from "./install";

/** Every row of every table, read past Muster, so that no change can hide behind a view. */
export function dumpDatabase(install: Install) {
  const sqlite = new Sqlite(join(install.home, "muster.db"), { readonly: true });
  try {
    const tables = sqlite.prepare("SELECT name FROM sqlite_schema WHERE type = 'table'").pluck().all() as string[];
    const rowsOf = (table: string) => sqlite.prepare(`SELECT * FROM "${table}"`).all() as Record<string, unknown>[];
    return sqlite.transaction(() => Object.fromEntries(tables.map((table) => [table, rowsOf(table)])))();
  } finally {
    sqlite.close();
  }
}
