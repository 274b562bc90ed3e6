import { existsSync, utimesSync } from "node:fs";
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

/** Makes a card's live run, and its log, look as if they were that much older. It writes no event. */
export function ageRun(install: Install, cardId: string, seconds: number) {
  const then = new Date(Date.now() - seconds * 1000);
  const sqlite = new Sqlite(join(install.home, "muster.db"));
  try {
    const update = sqlite.prepare('UPDATE "Run" SET "startedAt" = ? WHERE "cardId" = ? RETURNING id, "boardSlug"');
    const run = update.get(then.getTime(), cardId) as { id: number; boardSlug: string };
    const log = join(install.home, "logs", run.boardSlug, String(run.id), "000000.log");
    if (existsSync(log)) utimesSync(log, then, then);
  } finally {
    sqlite.close();
  }
}
