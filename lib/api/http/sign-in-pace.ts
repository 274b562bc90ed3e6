// Guessing is slowed by making tries wait their turn. A lock-out would let any stranger keep a person from signing in.
import type { App } from "@/lib/api/operations";
import { backoffSeconds } from "@/lib/model/backoff";
import { isRefusal, Refusal } from "@/lib/model/errors";
import type { Clock } from "@/lib/platform/system/clock";

const FREE_FAILURES = 10;
const FORGET_AFTER_MS = 300_000;

interface Line {
  tries: number;
  waiting: number;
  /** When the next try may begin. */
  nextAt: number;
}

/** Spaces out the tries under each key, further with each one that fails. */
class Pace {
  /** In the order of their last use. */
  private readonly lines = new Map<string, Line>();

  constructor(
    private readonly clock: Clock,
    private readonly longestSeconds: number,
    private readonly mostWaiting: number,
  ) {}

  /** Counts before the attempt, so that guesses sent all at once are spaced out too. */
  async inTurn<Value>(key: string, attempt: () => Promise<Value>): Promise<Value> {
    const now = this.clock.elapsed();
    const line = this.lineOf(key, now);
    const waitMs = Math.max(0, line.nextAt - now);
    if (waitMs > 0 && line.waiting >= this.mostWaiting) {
      throw new Refusal(
        "rate_limited",
        `Other sign-ins for this name are waiting their turn. Try again in ${Math.ceil(waitMs / 1000)} s, or use a sign-in link.`,
      );
    }
    line.tries += 1;
    const excess = line.tries - FREE_FAILURES;
    line.nextAt = now + waitMs + (excess > 0 ? 1000 * backoffSeconds(1, excess, this.longestSeconds) : 0);
    if (waitMs > 0) {
      line.waiting += 1;
      await new Promise<void>((resolve) => this.clock.after(waitMs, resolve));
      line.waiting -= 1;
    }
    try {
      const value = await attempt();
      line.tries -= 1;
      return value;
    } catch (error) {
      if (!isRefusal(error, "unauthenticated")) line.tries -= 1;
      throw error;
    }
  }

  private lineOf(key: string, now: number): Line {
    const isStale = ({ nextAt }: Line): boolean => now - nextAt >= FORGET_AFTER_MS;
    for (const [old, line] of this.lines) {
      if (!isStale(line)) break;
      this.lines.delete(old);
    }
    const known = this.lines.get(key);
    const line = known && !isStale(known) ? known : { tries: 0, waiting: 0, nextAt: now };
    this.lines.delete(key);
    this.lines.set(key, line);
    return line;
  }
}

// The web server bundles this module more than once, and every copy must count in the same place.
const PACES = Symbol.for("muster.sign-in-paces");

/** One sender soon waits long. All senders together wait little, since the name's owner is among them. */
export function limitSignIns<Value>(
  app: App & { [PACES]?: { sender: Pace; name: Pace } },
  { name, headers }: { name: unknown; headers: Pick<Headers, "get"> },
  attempt: () => Promise<Value>,
): Promise<Value> {
  app[PACES] ??= { sender: new Pace(app.clock, 30, 1), name: new Pace(app.clock, 2, 15) };
  const paces = app[PACES];
  const key = typeof name === "string" ? name.trim().toLowerCase().slice(0, 200) : "";
  const sender = headers.get("x-forwarded-for")?.split(",").at(-1)?.trim().slice(0, 100) ?? "";
  return paces.sender.inTurn(`${sender} ${key}`, () => paces.name.inTurn(key, attempt));
}
