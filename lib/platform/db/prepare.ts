import { chmodSync, existsSync, statSync } from "node:fs";
import Sqlite from "better-sqlite3";
import { messageOf, Refusal } from "@/lib/model/errors";
import { latestBackup } from "@/lib/platform/system/backup-catalog";
import { createOnce, errorCode } from "@/lib/platform/system/files";
import type { Home } from "@/lib/platform/system/home";
import { holdersOf } from "@/lib/platform/system/locks";
import { backUpDatabase } from "./backup";
import { MIGRATIONS } from "./generated/migrations";
import { APPLICATION_ID, type Migration, migrate, versionOf } from "./migrate";

export interface PrepareOptions {
  now: Date;
  /** Read every page, however large the file. Without it, only a small database is read whole. */
  thorough?: boolean;
  migrations?: readonly Migration[];
}

const SMALL_DATABASE_BYTES = 16 * 1024 * 1024;

/** Creates the database in a new folder; otherwise checks it, backs it up and migrates it, or refuses it untouched. */
export function prepareDatabase(home: Home, { now, thorough = false, migrations = MIGRATIONS }: PrepareOptions): void {
  home.create();
  const [restorer] = holdersOf(home, "swap");
  if (restorer) {
    throw new Refusal("unavailable", `Process ${restorer.pid} is restoring a backup. Try again in a moment.`);
  }
  // The order of the tests matters: another process may be making the folder, and it writes the database before any
  // trace of having had one.
  if (!hadDatabase(home) && !existsSync(home.database)) {
    createOnce(home.database, (draft) => {
      migrate(draft, migrations);
      chmodSync(draft, 0o600);
    });
  }
  const { version, hasWal } = inspect(home, thorough);
  if (version > migrations.length) {
    throw new Refusal(
      "unavailable",
      `${home.database} was written by a newer version of Muster (format ${version}; this one reads up to ` +
        `${migrations.length}). It was left untouched. Upgrade Muster to open it.`,
    );
  }
  // A restored backup has no write-ahead log, without which a reader would make a commit fail.
  if (version === migrations.length && hasWal) return;
  try {
    migrate(home.database, migrations, (from) => backUpDatabase(home, now, `format-${from}`));
  } catch (error) {
    throw new Refusal("unavailable", `${home.database} could not be upgraded, and is as it was: ${messageOf(error)}`);
  }
}

export function hadDatabase(home: Home): boolean {
  return [home.ownerKeyFile, home.notifier, home.backups, home.replaced, `${home.database}-wal`].some((trace) =>
    existsSync(trace),
  );
}

function inspect(home: Home, thorough: boolean): { version: number; hasWal: boolean } {
  const size = statSync(home.database, { throwIfNoEntry: false })?.size;
  if (size === undefined) throw unusable(home, "is missing, though this folder had one");
  // SQLite would take an empty file for a new database, and discard the WAL beside it.
  if (size === 0) throw unusable(home, "is empty");
  let sqlite: Sqlite.Database | undefined;
  try {
    sqlite = new Sqlite(home.database, { readonly: true });
    if (sqlite.pragma("application_id", { simple: true }) !== APPLICATION_ID) {
      throw unusable(home, "is not a Muster database");
    }
    if (thorough || size <= SMALL_DATABASE_BYTES) {
      const finding = String(sqlite.pragma("quick_check(1)", { simple: true }));
      if (finding !== "ok") throw unusable(home, `is damaged (${finding.replace(/\s+/g, " ")})`);
    }
    return { version: versionOf(sqlite), hasWal: sqlite.pragma("journal_mode", { simple: true }) === "wal" };
  } catch (error) {
    const code = errorCode(error) ?? "";
    if (/^SQLITE_(CORRUPT|NOTADB)/.test(code)) throw unusable(home, `is damaged (${messageOf(error)})`);
    if (code.startsWith("SQLITE_"))
      throw new Refusal("unavailable", `Cannot open ${home.database}: ${messageOf(error)}`);
    throw error;
  } finally {
    sqlite?.close();
  }
}

function unusable(home: Home, problem: string): Refusal {
  const backup = latestBackup(home);
  const remedy = backup
    ? `The latest backup is ${backup}. \`muster restore latest\` goes back to it, and keeps what is there now.`
    : `There is no backup in ${home.backups}. Give one to \`muster restore\`, or set MUSTER_HOME to a new folder.`;
  const repair = problem.startsWith("is damaged") ? " If only an index is damaged, `muster repair` fixes it." : "";
  return new Refusal(
    "unavailable",
    `The database ${home.database} ${problem}. Nothing was changed. ${remedy}${repair}`,
  );
}
