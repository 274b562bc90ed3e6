import { RateLimiterMemory } from "rate-limiter-flexible";
import type { App } from "@/lib/api/operations";
import type { Actor } from "@/lib/model/access";
import { Refusal } from "@/lib/model/errors";

const REQUESTS_PER_MINUTE = 60_000;
const HOOKS_PER_MINUTE = 120;

interface Limiters {
  requests: RateLimiterMemory;
  hooks: RateLimiterMemory;
}

// The web server bundles this module more than once, and every copy must count in the same place.
const LIMITERS = Symbol.for("muster.limiters");

function limitersOf(app: App & { [LIMITERS]?: Limiters }): Limiters {
  app[LIMITERS] ??= {
    requests: new RateLimiterMemory({ points: REQUESTS_PER_MINUTE, duration: 60 }),
    hooks: new RateLimiterMemory({ points: HOOKS_PER_MINUTE, duration: 60 }),
  };
  return app[LIMITERS];
}

export async function limitRequests(app: App, actor: Actor): Promise<void> {
  await limitersOf(app)
    .requests.consume(`${actor.key}/${actor.credentialId}/${actor.run?.id}`)
    .catch(() => {
      throw new Refusal(
        "rate_limited",
        `This token is over the limit of ${REQUESTS_PER_MINUTE.toLocaleString("en")} requests a minute.`,
      );
    });
}

export async function limitHooks(app: App, key: string): Promise<void> {
  await limitersOf(app)
    .hooks.consume(key)
    .catch(() => {
      throw new Refusal("rate_limited", `This is over the limit of ${HOOKS_PER_MINUTE} webhook requests a minute.`);
    });
}
