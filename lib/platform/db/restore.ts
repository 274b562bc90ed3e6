// What a restore does to its copy of a database, before that copy takes the place of the old one.
import { statSync } from "node:fs";
import Sqlite from "better-sqlite3";
import { LOCAL_HOST } from "@/lib/model/access";
import { errorCode } from "@/lib/platform/system/files";
import { reading } from "./examine";
import { MIGRATIONS } from "./generated/migrations";
import { migrate } from "./migrate";

export function upgradeCopy(file: string): void {
  migrate(file, MIGRATIONS);
}

function changing<Value>(file: string, work: (sqlite: Sqlite.Database) => Value): Value {
  const sqlite = new Sqlite(file, { fileMustExist: true });
  try {
    return sqlite.transaction(work).immediate(sqlite);
  } finally {
    sqlite.close();
  }
}

/**
 * The processes that a backup names may still be at work for the install that it came from. A copy that knew them
 * would take them for its own leftovers, and end them.
 */
export function disownProcesses(file: string, now: Date): void {
  changing(file, (sqlite) => {
    const forget = "marker = NULL, workerPid = NULL, workerBirth = NULL, waitPid = NULL, waitBirth = NULL";
    const local = "host = ? AND (releasedAt IS NULL OR cardId IN (SELECT id FROM Card WHERE keepProcesses))";
    sqlite.prepare(`UPDATE Run SET ${forget} WHERE ${local}`).run(LOCAL_HOST);
    sqlite.prepare("UPDATE Runner SET stoppedAt = ? WHERE host = ? AND stoppedAt IS NULL").run(+now, LOCAL_HOST);
    sqlite.prepare("UPDATE Clock SET stoppedAt = ? WHERE stoppedAt IS NULL").run(+now);
  });
}

/**
 * In each pair, the query reads withdrawn access from the old database, and the update applies it to the restored one.
 */
const WITHDRAWN = [
  [
    "SELECT revokedAt, hash FROM Credential WHERE revokedAt IS NOT NULL",
    "UPDATE Credential SET revokedAt = ? WHERE hash = ? AND revokedAt IS NULL",
  ],
  [
    "SELECT disabledAt, name, createdAt FROM Person WHERE disabledAt IS NOT NULL",
    "UPDATE Person SET disabledAt = ? WHERE name = ? AND createdAt = ? AND disabledAt IS NULL",
  ],
  [
    "SELECT revokedAt, name, joinedAt FROM Host WHERE revokedAt IS NOT NULL",
    "UPDATE Host SET revokedAt = ? WHERE name = ? AND joinedAt = ? AND revokedAt IS NULL",
  ],
] as const;

/**
 * Two things must not go back in time: access that was withdrawn, and ids, which clients and other hosts remember.
 * Returns whether the old database could tell what was withdrawn.
 */
export function carryOver(old: string, file: string, lastLoggedRun: number): boolean {
  const withdrawn = WITHDRAWN.map(([select]) => salvage(old, select));
  const counters = [...(salvage(old, "SELECT name, seq FROM sqlite_sequence") ?? []), ["Run", lastLoggedRun]];
  changing(file, (sqlite) => {
    for (const [index, [, update]] of WITHDRAWN.entries()) {
      const statement = sqlite.prepare(update);
      for (const row of withdrawn[index] ?? []) statement.run(row);
    }
    const raise = sqlite.prepare("UPDATE sqlite_sequence SET seq = max(seq, CAST(? AS INTEGER)) WHERE name = ?");
    const start = sqlite.prepare("INSERT INTO sqlite_sequence (seq, name) VALUES (CAST(? AS INTEGER), ?)");
    for (const [table, last] of counters) if (raise.run(last, table).changes === 0) start.run(last, table);
  });
  return withdrawn[0] !== null && withdrawn[1] !== null;
}

/** The markers of this machine's runs whose processes are not known to be gone. */
export function liveMarkers(file: string): string[] {
  const sql = `SELECT marker FROM Run WHERE releasedAt IS NULL AND host = '${LOCAL_HOST}' AND marker IS NOT NULL`;
  return (salvage(file, sql) ?? []).map(([marker]) => String(marker));
}

/** Null if the database is too damaged, or too old, to answer. */
function salvage(file: string, sql: string): unknown[][] | null {
  if (!statSync(file, { throwIfNoEntry: false })?.size) return null;
  try {
    return reading(file, (sqlite) => sqlite.prepare<[], unknown[]>(sql).raw().all());
  } catch (error) {
    if (errorCode(error)?.startsWith("SQLITE_")) return null;
    throw error;
  }
}

/** Every connection to a WAL database holds a shared lock for as long as it is open, so this finds idle ones too. */
export function isOpenElsewhere(file: string): boolean {
  if (!statSync(file, { throwIfNoEntry: false })?.size) return false;
  let sqlite: Sqlite.Database | undefined;
  try {
    sqlite = new Sqlite(file, { fileMustExist: true, timeout: 0 });
    sqlite.exec("PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE; ROLLBACK");
    return false;
  } catch (error) {
    if (!errorCode(error)?.startsWith("SQLITE_")) throw error;
    return errorCode(error)?.startsWith("SQLITE_BUSY") === true;
  } finally {
    sqlite?.close();
  }
}
