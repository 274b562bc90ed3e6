import type { Client } from "@/lib/api/operations";
import type { Refusal } from "@/lib/model/errors";
import type { Clock } from "@/lib/platform/system/clock";

/** The address that a client came by. */
export interface Place {
  origin: string;
  query: URLSearchParams;
}

export interface Watch {
  /** Resolves after the next commit, at the timeout, or on closing. */
  wait(timeoutMs: number): Promise<void>;
  isOpen(): boolean;
  close(): void;
}

/** What one request is served with. */
export interface Session extends Place {
  /** Authenticates on every call, so that a revoked token stops hearing at once. */
  client: Client;
  clock: Clock;
  watch(): Watch;
  toRefusal(error: unknown): Refusal;
}

/** What a query or a message's metadata may say about the card. */
export const ROUTING = ["board", "assignee", "priority"] as const;
