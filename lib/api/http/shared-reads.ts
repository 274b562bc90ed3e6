import { type App, type Input, invoke } from "@/lib/api/operations";
import type { Actor } from "@/lib/model/access";

/** How often live runs' logs are looked at, and so how long a read is shared at most. */
export const ACTIVITY_MS = 500;
export const NO_ACTIVITY = "[]";

interface Changes {
  cursor: number;
  more: boolean;
  /** Null if there is no event. */
  json: string | null;
}

interface Kept {
  answer: Promise<unknown>;
  outlivesCommits: boolean;
}

/** Every open page asks the same two questions after each commit. Those who may see the same get one answer. */
class SharedReads {
  private readonly kept = new Map<string, Kept>();

  constructor(private readonly app: App) {}

  changes(actor: Actor, input: Input<"events.changes">): Promise<Changes> {
    return this.share(keyOf(actor, ["changes", input]), async () => {
      const changes = await invoke(this.app, actor, "events.changes", input);
      const { cursor, more, events } = changes;
      return { cursor, more, json: events.length > 0 ? JSON.stringify(changes) : null };
    });
  }

  activity(actor: Actor, board?: string): Promise<string> {
    const read = async (): Promise<string> => JSON.stringify(await invoke(this.app, actor, "runs.activity", { board }));
    // A stream that hears of live runs soon asks again. One that hears of none sleeps until the next commit.
    return this.share(keyOf(actor, ["activity", board]), read, (json) => json !== NO_ACTIVITY);
  }

  /** To be called after each commit. */
  outdate(): void {
    for (const [key, { outlivesCommits }] of this.kept) if (!outlivesCommits) this.kept.delete(key);
  }

  private share<Value>(key: string, read: () => Promise<Value>, lasts?: (value: Value) => boolean): Promise<Value> {
    const known = this.kept.get(key);
    if (known) return known.answer as Promise<Value>;
    const answer = read().then((value) => {
      entry.outlivesCommits = lasts?.(value) ?? false;
      return value;
    });
    const entry: Kept = { answer, outlivesCommits: false };
    this.kept.set(key, entry);
    this.app.clock.after(ACTIVITY_MS, () => this.kept.get(key) === entry && this.kept.delete(key));
    return answer;
  }
}

/** All of the actor but who they are, so that whatever narrows a credential also sets it apart here. */
function keyOf(actor: Actor, question: unknown[]): string {
  const { name: _name, key: _key, personId: _personId, credentialId: _credentialId, ...rights } = actor;
  return JSON.stringify([rights, question]);
}

const BY_APP = new WeakMap<App, SharedReads>();

export function sharedReadsOf(app: App): SharedReads {
  const shared = BY_APP.get(app) ?? new SharedReads(app);
  BY_APP.set(app, shared);
  return shared;
}
