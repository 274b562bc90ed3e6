import { conversationSender } from "@/lib/automation/conversations";
import { hearOfCard } from "@/lib/automation/jobs";
import { closePatches } from "@/lib/learning/patches";
import { Redactor } from "@/lib/model/redact";
import { secretsIn } from "@/lib/model/secrets";
import { SENDERS } from "@/lib/people/notifications";
import type { App } from "@/lib/platform/context";
import { openDatabase, prepareDatabase } from "@/lib/platform/db";
import { type Clock, systemClock } from "@/lib/platform/system/clock";
import { type Environment, homeFrom } from "@/lib/platform/system/environment";
import { createLogger } from "@/lib/platform/system/logger";
import { drawCardId } from "@/lib/platform/system/random";
import { dependentsOf } from "@/lib/views/dependents";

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
    dependentsOf,
    onCardArchived: (ctx, card) => closePatches(ctx, { cardId: card.id }, "dropped"),
    onCardEnded: hearOfCard,
  };
}
