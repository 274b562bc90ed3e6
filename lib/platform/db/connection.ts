import { setTimeout as sleep } from "node:timers/promises";
import Sqlite from "better-sqlite3";
import { LRUCache } from "lru-cache";
import { Refusal } from "@/lib/model/errors";
import { PinnedFile } from "./pinned-file";

export const LOCK_WAIT_MS = 30_000;
const KEPT_STATEMENTS = 500;
/** A longer statement is not cached: it holds a list of values, and is unlikely to come again. */
const KEPT_SQL_LENGTH = 8000;

export type Access = "read" | "write";

export interface Prepared {
  statement: Sqlite.Statement<[unknown[]], unknown[]>;
  /** Empty for a statement that returns no rows. */
  columns: Sqlite.ColumnDefinition[];
}

const PRAGMAS: Record<Access, string> = {
  read: "PRAGMA query_only = ON",
  write: "PRAGMA synchronous = FULL; PRAGMA foreign_keys = ON; PRAGMA busy_timeout = 0",
};

/** One connection to SQLite, opened when first used. It runs nothing outside a transaction. */
export class Connection {
  private sqlite: Sqlite.Database | undefined;
  private readonly statements = new LRUCache<string, Prepared>({ max: KEPT_STATEMENTS });
  private readonly pinned: { database: PinnedFile; log: PinnedFile };

  constructor(
    private readonly file: string,
    private readonly access: Access,
  ) {
    this.pinned = { database: new PinnedFile(file), log: new PinnedFile(`${file}-wal`) };
  }

  /**
   * A deferred transaction fails outright when a read is followed by a write while another process commits. So the
   * writer takes the lock first, and waits for it without blocking the event loop, as SQLite's busy timeout would.
   */
  async begin(askedAt: number): Promise<void> {
    for (;;) {
      this.pinned.database.check();
      try {
        this.compile(this.access === "read" ? "BEGIN" : "BEGIN IMMEDIATE").statement.run([]);
        return;
      } catch (error) {
        if (!(error instanceof Sqlite.SqliteError && error.code.startsWith("SQLITE_BUSY"))) throw error;
      }
      if (performance.now() - askedAt > LOCK_WAIT_MS) {
        throw new Refusal(
          "unavailable",
          `Another process has held the database's write lock for ${LOCK_WAIT_MS / 1000} s. Nothing was written; try again.`,
        );
      }
      await sleep(1 + Math.random() * 2);
    }
  }

  commit(): void {
    // Only a writer is sure to have opened the WAL.
    if (this.access === "write") this.pinned.log.check();
    this.prepare("COMMIT").statement.run([]);
  }

  /** SQLite has rolled back by itself after some errors, such as a full disk. */
  rollBack(): void {
    if (this.sqlite?.inTransaction) this.compile("ROLLBACK").statement.run([]);
  }

  /** The statement returns its rows as arrays. */
  prepare(sql: string): Prepared {
    if (!this.sqlite?.inTransaction) throw new Error("A query came after its transaction had ended");
    return this.compile(sql);
  }

  close(): void {
    this.statements.clear();
    this.sqlite?.close();
    this.sqlite = undefined;
    for (const file of Object.values(this.pinned)) file.release();
  }

  private compile(sql: string): Prepared {
    const kept = this.statements.get(sql);
    if (kept) return kept;
    this.sqlite ??= this.open();
    const statement: Prepared["statement"] = this.sqlite.prepare(sql);
    const prepared = { statement, columns: statement.reader ? statement.raw().columns() : [] };
    // Some pragmas take effect when they are compiled, not when they are run.
    if (sql.length <= KEPT_SQL_LENGTH && !/^\s*PRAGMA/i.test(sql)) this.statements.set(sql, prepared);
    return prepared;
  }

  private open(): Sqlite.Database {
    const sqlite = new Sqlite(this.file, { fileMustExist: true });
    try {
      return sqlite.exec(PRAGMAS[this.access]);
    } catch (error) {
      sqlite.close();
      throw error;
    }
  }
}
