import Sqlite from "better-sqlite3";
import { LOCK_WAIT_MS } from "./connection";
import { TRIGGERS } from "./triggers";

export interface Migration {
  name: string;
  sql: string;
}

/** "Must", in the file's header: tells a Muster database from any other. */
export const APPLICATION_ID = 0x4d757374;

export function versionOf(sqlite: Sqlite.Database): number {
  return sqlite.pragma("user_version", { simple: true }) as number;
}

/** Applies all pending migrations or none. `beforeChange` runs under the write lock, and only if any is pending. */
export function migrate(file: string, migrations: readonly Migration[], beforeChange?: (from: number) => void): void {
  const sqlite = new Sqlite(file, { timeout: LOCK_WAIT_MS });
  try {
    sqlite.pragma("journal_mode = WAL");
    sqlite.pragma("synchronous = FULL");
    // Inside a transaction this pragma is ignored, and rebuilding a table would then hit its children.
    sqlite.pragma("foreign_keys = OFF");
    sqlite
      .transaction(() => {
        const version = versionOf(sqlite);
        if (version >= migrations.length) return;
        beforeChange?.(version);
        applyPending(sqlite, migrations.slice(version));
        sqlite.pragma(`application_id = ${APPLICATION_ID}`);
        sqlite.pragma(`user_version = ${migrations.length}`);
      })
      .immediate();
  } finally {
    sqlite.close();
  }
}

function applyPending(sqlite: Sqlite.Database, pending: readonly Migration[]): void {
  for (const name of Object.keys(TRIGGERS)) sqlite.exec(`DROP TRIGGER IF EXISTS ${name}`);
  for (const migration of pending) sqlite.exec(migration.sql);
  for (const [name, rule] of Object.entries(TRIGGERS)) sqlite.exec(`CREATE TRIGGER ${name} ${rule}`);
  const broken = sqlite.pragma("foreign_key_check") as { table: string }[];
  if (broken[0]) throw new Error(`it would leave rows of ${broken[0].table} pointing at nothing`);
}
