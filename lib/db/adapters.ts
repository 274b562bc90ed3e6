import { setTimeout as sleep } from "node:timers/promises";
import { PrismaBetterSqlite3 } from "@prisma/adapter-better-sqlite3";
import type { SqlDriverAdapter, Transaction } from "@prisma/driver-adapter-utils";
import { Refusal } from "@/lib/model/errors";

export const LOCK_WAIT_MS = 30_000;

class FileAdapter extends PrismaBetterSqlite3 {
  constructor(file: string) {
    super({ url: file, fileMustExist: true }, { timestampFormat: "unixepoch-ms" });
  }
}

export class ReaderAdapter extends FileAdapter {
  override async connect(): Promise<SqlDriverAdapter> {
    const connection = await super.connect();
    await connection.executeScript("PRAGMA query_only = ON");
    return connection;
  }
}

/**
 * The stock adapter begins a deferred transaction, which fails outright when a read is followed by a write
 * while another process commits. This one takes the write lock first, and waits for it without blocking
 * the event loop, as SQLite's own busy timeout would.
 */
export class WriterAdapter extends FileAdapter {
  override async connect(): Promise<SqlDriverAdapter> {
    const connection = await super.connect();
    await connection.executeScript("PRAGMA synchronous = FULL; PRAGMA foreign_keys = ON; PRAGMA busy_timeout = 0");
    const startDeferred = connection.startTransaction.bind(connection);
    connection.startTransaction = async (isolation) => {
      const transaction = await startDeferred(isolation);
      const unlock = transaction.rollback.bind(transaction);
      // After a failed COMMIT, Prisma calls this without a ROLLBACK, which would leave the lock held.
      transaction.rollback = async () => {
        await execute(transaction, "ROLLBACK").catch(() => {});
        await unlock();
      };
      try {
        await execute(transaction, "ROLLBACK");
        await beginImmediate(transaction);
        return transaction;
      } catch (error) {
        await transaction.rollback();
        throw error;
      }
    };
    return connection;
  }
}

async function beginImmediate(transaction: Transaction): Promise<void> {
  const deadline = performance.now() + LOCK_WAIT_MS;
  while (performance.now() < deadline) {
    try {
      await execute(transaction, "BEGIN IMMEDIATE");
      return;
    } catch (error) {
      const code = (error as { cause?: { originalCode?: string } }).cause?.originalCode;
      if (!code?.startsWith("SQLITE_BUSY")) throw error;
      await sleep(1 + Math.random() * 2);
    }
  }
  throw new Refusal(
    "unavailable",
    `Another process has held the database's write lock for ${LOCK_WAIT_MS / 1000} s. Nothing was written; try again.`,
  );
}

function execute(transaction: Transaction, sql: string): Promise<number> {
  return transaction.executeRaw({ sql, args: [], argTypes: [] });
}
