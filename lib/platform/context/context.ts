import type { Actor } from "@/lib/model/access";
import type { AddressKindName } from "@/lib/model/addresses";
import type { Dependent, Removable } from "@/lib/model/dependents";
import type { NewEvent } from "@/lib/model/events";
import type { Redactor } from "@/lib/model/redact";
import type { Database, Queries } from "@/lib/platform/db";
import type { Sender } from "@/lib/platform/outbox";
import type { Clock } from "@/lib/platform/system/clock";
import type { Environment } from "@/lib/platform/system/environment";
import type { Home } from "@/lib/platform/system/home";
import type { Logger } from "@/lib/platform/system/logger";

/** What one process holds open. Entry points build it; everything else is handed it. */
export interface App {
  home: Home;
  database: Database;
  clock: Clock;
  log: Logger;
  /** Knows the secrets in this process's own environment. */
  redactor: Redactor;
  /** Holds the keys of model providers. */
  env: Environment;
  ownerKey: string;
  drawCardId(): string;
  /** How a notice reaches each kind of address. */
  senders: Record<AddressKindName, Sender>;
  /** Lets higher areas close what they keep for a card, in the transaction that archives it. */
  onCardArchived(ctx: WriteContext, card: { id: string }): Promise<void>;
  /** Lets the job that made a card hear that it is done, blocked or cancelled, in the transaction that moves it. */
  onCardEnded(ctx: WriteContext, card: { id: string; createdByLabel: string | null }): Promise<void>;
  /** Lets any area ask what depends on a setting of its own, which only the higher areas know. */
  dependentsOf(ctx: Context, subject: Removable): Promise<Dependent[]>;
  /** Does the landings and chores that wait for the server's runner. Only a command line with no server sets it. */
  standIn?(): Promise<void>;
  /** Tests set this, to check each event against its schema as it is written. */
  checkEvent?(event: NewEvent): void;
}

export interface Context {
  app: App;
  actor: Actor;
  db: Queries;
  now: Date;
}

export interface WriteContext extends Context {
  /** Wakes the dispatcher and open pages, once the transaction has committed. */
  announce(): void;
}

export function inReadTransaction<Value>(
  { app, actor }: Pick<Context, "app" | "actor">,
  work: (ctx: Context) => Promise<Value>,
): Promise<Value> {
  return app.database.read((db) => work({ app, actor, db, now: app.clock.now() }));
}

export async function inWriteTransaction<Value>(
  { app, actor }: Pick<Context, "app" | "actor">,
  work: (ctx: WriteContext) => Promise<Value>,
): Promise<Value> {
  let announced = false;
  const announce = (): void => {
    announced = true;
  };
  const value = await app.database.write((db) => work({ app, actor, db, now: app.clock.now(), announce }));
  if (announced) app.database.notifier.notify();
  return value;
}
