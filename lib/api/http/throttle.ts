import { RateLimiterMemory } from "rate-limiter-flexible";
import type { App } from "@/lib/api/operations";
import type { Actor } from "@/lib/model/access";
import { isRefusal, Refusal } from "@/lib/model/errors";

const REQUESTS_PER_MINUTE = 60_000;
const HOOKS_PER_MINUTE = 120;
const FAILED_SIGN_INS = 10;
const SIGN_IN_WINDOW_SECONDS = 300;

interface Limiters {
  requests: RateLimiterMemory;
  hooks: RateLimiterMemory;
  signIns: RateLimiterMemory;
}

// The web server bundles this module more than once, and every copy must count in the same place.
const LIMITERS = Symbol.for("muster.limiters");

function limitersOf(app: App & { [LIMITERS]?: Limiters }): Limiters {
  app[LIMITERS] ??= {
    requests: new RateLimiterMemory({ points: REQUESTS_PER_MINUTE, duration: 60 }),
    hooks: new RateLimiterMemory({ points: HOOKS_PER_MINUTE, duration: 60 }),
    signIns: new RateLimiterMemory({ points: FAILED_SIGN_INS, duration: SIGN_IN_WINDOW_SECONDS }),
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

/** Counts by name, before the attempt, so that guesses sent all at once are counted too. */
export async function limitSignIns<Value>(app: App, name: unknown, attempt: () => Promise<Value>): Promise<Value> {
  const { signIns } = limitersOf(app);
  const key = typeof name === "string" ? name.trim().toLowerCase().slice(0, 200) : "";
  await signIns.consume(key).catch(() => {
    const minutes = SIGN_IN_WINDOW_SECONDS / 60;
    throw new Refusal(
      "rate_limited",
      `There were ${FAILED_SIGN_INS} failed sign-ins for this name. Wait ${minutes} minutes, or use a sign-in link.`,
    );
  });
  try {
    const value = await attempt();
    await signIns.delete(key);
    return value;
  } catch (error) {
    if (!isRefusal(error, "unauthenticated")) await signIns.reward(key);
    throw error;
  }
}
