import { PrismaBetterSqlite3 } from "@prisma/adapter-better-sqlite3";
import type { SqlDriverAdapter, Transaction } from "@prisma/driver-adapter-utils";
import type { Connection } from "./connection";

/** What the stock adapter asks of better-sqlite3. */
interface Driver {
  prepare(sql: string): { bind(values: unknown[]): object };
  close(): void;
}

/**
 * Prisma's stock adapter, which converts values and errors, on a connection of ours. On a connection of its own, the
 * adapter would compile each statement anew, and begin transactions that do not take the write lock.
 */
export class ConnectionAdapter extends PrismaBetterSqlite3 {
  constructor(private readonly connection: Connection) {
    super({ url: ":memory:" }, { timestampFormat: "unixepoch-ms" });
  }

  override async connect(): Promise<SqlDriverAdapter> {
    const adapter = (await super.connect()) as SqlDriverAdapter & { client: Driver };
    adapter.client.close();
    adapter.client = driverOn(this.connection);
    adapter.startTransaction = async () => partOfOpenTransaction(adapter);
    return adapter;
  }
}

function driverOn(connection: Connection): Driver {
  return {
    prepare(sql) {
      const { statement, columns } = connection.prepare(sql);
      return {
        bind: (values) => ({
          reader: statement.reader,
          run: () => statement.safeIntegers(true).run(values),
          columns: () => columns,
          raw: () => ({ all: () => statement.safeIntegers(true).all(values) }),
        }),
      };
    },
    close() {},
  };
}

/** Prisma asks for a transaction around a query of several statements, and one is always open already. */
function partOfOpenTransaction(adapter: SqlDriverAdapter): Transaction {
  return {
    provider: adapter.provider,
    adapterName: adapter.adapterName,
    options: { usePhantomQuery: true },
    queryRaw: (query) => adapter.queryRaw(query),
    executeRaw: (query) => adapter.executeRaw(query),
    commit: async () => {},
    rollback: async () => {},
  };
}
