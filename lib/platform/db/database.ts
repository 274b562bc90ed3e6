import type { Home } from "@/lib/platform/system/home";
import { Connection } from "./connection";
import { Notifier } from "./notifier";
import { type Queries, Transactions } from "./transactions";

export type { Queries };

/**
 * The only way to the data. No client is exposed, because a query outside a transaction would join whichever
 * one is open on the connection, and be rolled back with it. Never nest these, or wait on a network inside one.
 */
export interface Database {
  /** Sees one committed snapshot. */
  read<Value>(work: (db: Queries) => Promise<Value>): Promise<Value>;
  /** Holds the write lock. The changes are on the disk when it resolves. */
  write<Value>(work: (db: Queries) => Promise<Value>): Promise<Value>;
  notifier: Notifier;
  close(): Promise<void>;
}

/** Opens a database that `prepareDatabase` has vouched for. */
export function openDatabase(home: Home): Database {
  const reader = new Transactions(new Connection(home.database, "read"));
  const writer = new Transactions(new Connection(home.database, "write"));
  const notifier = new Notifier(home.notifier);
  return {
    read: (work) => reader.run(work),
    write: (work) => writer.run(work),
    notifier,
    async close() {
      notifier.close();
      await reader.close();
      await writer.close();
    },
  };
}
