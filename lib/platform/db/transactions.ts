import { setImmediate as nextTurn } from "node:timers/promises";
import { setFlagsFromString } from "node:v8";
import { Mutex, withTimeout } from "async-mutex";
import { Refusal } from "@/lib/model/errors";
import { ConnectionAdapter } from "./adapter";
import type { Connection } from "./connection";
import { Direct } from "./direct";
import { type Prisma, PrismaClient } from "./generated/prisma/client";

export type Queries = Prisma.TransactionClient & { direct: Direct };

// Prisma's query compiler is WebAssembly. Optimising it leaves each process some 90 MB larger, for little gain: the plans
// that it makes are cached.
setFlagsFromString("--no-wasm-dynamic-tiering --no-wasm-tier-up");

const QUEUE_WAIT_MS = 60_000;
const TOO_BUSY = new Refusal("unavailable", "The database is too busy. Nothing was written; try again.");

/** Runs transactions on a connection, one at a time. Prisma's `$transaction` costs more than most work in one. */
export class Transactions {
  private readonly turn = withTimeout(new Mutex(), QUEUE_WAIT_MS, TOO_BUSY);
  private readonly direct: Direct;
  private prisma: PrismaClient | undefined;

  constructor(private readonly connection: Connection) {
    this.direct = new Direct(connection);
  }

  run<Value>(work: (db: Queries) => Promise<Value>): Promise<Value> {
    const askedAt = performance.now();
    return this.turn.runExclusive(async () => {
      await this.connection.begin(askedAt);
      const { db, withdraw } = this.lend();
      try {
        const value = await work(db).finally(withdraw);
        this.connection.commit();
        return value;
      } catch (error) {
        withdraw();
        this.connection.rollBack();
        await this.drain();
        throw error;
      }
    });
  }

  close(): Promise<void> {
    return this.turn.runExclusive(async () => {
      await this.prisma?.$disconnect();
      this.connection.close();
    });
  }

  /** A handle that outlived its transaction would otherwise join somebody else's. */
  private lend(): { db: Queries; withdraw(): void } {
    let isOpen = true;
    const db = new Proxy({} as Queries, {
      get: (_, name) => {
        if (!isOpen) throw new Error("A query came after its transaction had ended");
        if (name === "direct") return this.direct;
        this.prisma ??= new PrismaClient({
          adapter: new ConnectionAdapter(this.connection),
          transactionOptions: { maxWait: QUEUE_WAIT_MS, timeout: 5 * QUEUE_WAIT_MS },
        });
        const member: unknown = Reflect.get(this.prisma, name);
        return typeof member === "function" ? member.bind(this.prisma) : member;
      },
    });
    return {
      db,
      withdraw() {
        isOpen = false;
      },
    };
  }

  /** When one of several queries fails, the rest are still on their way, and must arrive before the next transaction. */
  private async drain(): Promise<void> {
    if (!this.prisma) return;
    await this.prisma.$connect().catch(() => {});
    await nextTurn();
  }
}
