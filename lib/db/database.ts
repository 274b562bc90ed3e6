import type { Home } from "@/lib/system/home";
import { LOCK_WAIT_MS, ReaderAdapter, WriterAdapter } from "./adapters";
import { Bell } from "./bell";
import { type Prisma, PrismaClient } from "./generated/prisma/client";

export type Queries = Prisma.TransactionClient;

/**
 * The only way to the data. No client is exposed, because a query outside a transaction would join whichever
 * one is open on the connection, and be rolled back with it. Never nest these, or wait on a network inside one.
 */
export interface Database {
  /** Sees one committed snapshot. */
  read<Value>(work: (db: Queries) => Promise<Value>): Promise<Value>;
  /** Holds the write lock; on the disk when it resolves. */
  write<Value>(work: (db: Queries) => Promise<Value>): Promise<Value>;
  bell: Bell;
  close(): Promise<void>;
}

const TRANSACTION_LIMITS = { maxWait: 2 * LOCK_WAIT_MS, timeout: 10 * LOCK_WAIT_MS };

/** Opens a database that `prepareDatabase` has vouched for. */
export function openDatabase(home: Home): Database {
  const reader = new PrismaClient({ adapter: new ReaderAdapter(home.database) });
  const writer = new PrismaClient({ adapter: new WriterAdapter(home.database) });
  const bell = new Bell(home.bell);
  return {
    read: (work) => reader.$transaction(work, TRANSACTION_LIMITS),
    write: (work) => writer.$transaction(work, TRANSACTION_LIMITS),
    bell,
    async close() {
      bell.close();
      await reader.$disconnect();
      await writer.$disconnect();
    },
  };
}
