import { conversationSender } from "@/lib/conversations";
import type { App } from "@/lib/core";
import { openDatabase, prepareDatabase } from "@/lib/db";
import { Redactor, secretsIn } from "@/lib/model/redact";
import { SENDERS } from "@/lib/notifications";
import { closePatches } from "@/lib/patches";
import { type Clock, systemClock } from "@/lib/system/clock";
import { type Environment, homeFrom } from "@/lib/system/environment";
import { createLogger } from "@/lib/system/logger";
import { drawCardId } from "@/lib/system/random";

interface AppOptions {
  /** Names the process in its log. */
  name: string;
  env: Environment;
  clock?: Clock;
  /** Read every page of the database first, however large it is. For processes that stay up. */
  thorough?: boolean;
}

/** Opens the data folder that the environment names, making or migrating it if need be. */
export function openApp({ name, env, clock = systemClock, thorough }: AppOptions): App {
  const home = homeFrom(env);
  prepareDatabase(home, { now: clock.now(), thorough });
  const redactor = new Redactor(secretsIn(env));
  return {
    home,
    env,
    ownerKey: home.ensureOwnerKey(),
    database: openDatabase(home),
    clock,
    log: createLogger(name, env, redactor),
    redactor,
    drawCardId,
    senders: { ...SENDERS, conversation: conversationSender },
    onCardArchived: (ctx, card) => closePatches(ctx, { cardId: card.id }, "dropped"),
  };
}
