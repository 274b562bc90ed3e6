import type { QueryClient } from "@tanstack/react-query";
import { API_ROOT } from "@/components/data/api";
import type { ErrorBody } from "@/lib/model/errors";
import { STREAM_PING_MS } from "@/lib/model/time";
import { ACTIVITY_KEY } from "./activity";
import { ChangeApplier, type Changes } from "./changes";

export type Connection = "live" | "lost" | "signed_out";

const RETRY_MS = 1000;
const MAX_RETRY_MS = 5000;
/** A link that is cut, as when a phone changes network, ends with no error: it only falls silent. */
const SILENCE_MS = 2.5 * STREAM_PING_MS;

/** The tab's one event stream. It keeps the cache current, and resumes from its cursor after any break. */
export class LiveStream {
  /** The cache reflects every event up to this one. */
  cursor = -1;
  private owed: number | null = null;
  private source: EventSource | null = null;
  private retry: ReturnType<typeof setTimeout> | undefined;
  private silence: ReturnType<typeof setTimeout> | undefined;
  private failures = 0;
  private connection: Connection = "live";
  private readonly listeners = new Set<() => void>();
  private readonly applier: ChangeApplier;

  constructor(private readonly cache: QueryClient) {
    this.applier = new ChangeApplier(cache);
  }

  readonly state = (): Connection => this.connection;

  readonly subscribe = (listener: () => void): (() => void) => {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  };

  /** A browser allows a host six connections, so a hidden tab gives its one back. */
  start(): () => void {
    const follow = (): void => (document.hidden ? this.close() : this.open());
    const listening = new AbortController();
    const { signal } = listening;
    document.addEventListener("visibilitychange", follow, { signal });
    window.addEventListener("online", follow, { signal });
    window.addEventListener("offline", follow, { signal });
    follow();
    return () => {
      listening.abort();
      this.close();
    };
  }

  /** Notes that the cache has taken in data that is only as new as this cursor. */
  owe(cursor: number): void {
    if (this.cursor < 0) this.cursor = cursor;
    else this.owed = Math.min(this.owed ?? cursor, cursor);
  }

  /** Replays what that data has missed. A replay is harmless: it carries each card as it is now. */
  catchUp(): void {
    const { owed } = this;
    this.owed = null;
    if (owed === null || owed >= this.cursor) return;
    this.cursor = owed;
    if (this.source) this.open();
  }

  noteSignedOut(): void {
    this.report("signed_out");
  }

  private open(): void {
    this.close();
    const source = new EventSource(`${API_ROOT}/events/stream?cursor=${this.cursor}`);
    this.source = source;
    this.expectSign();
    for (const sign of ["open", "changes", "ping"]) source.addEventListener(sign, () => this.expectSign());
    source.addEventListener("open", () => {
      this.cache.setQueryData(ACTIVITY_KEY, []);
      void this.cache.invalidateQueries({ predicate: (query) => query.state.status === "error" });
      this.failures = 0;
      this.report("live");
    });
    source.addEventListener("changes", ({ data }) => {
      const changes: Changes = JSON.parse(data);
      this.cursor = changes.cursor;
      this.applier.apply(changes);
    });
    source.addEventListener("activity", ({ data }) => this.applier.applyActivity(JSON.parse(data)));
    source.addEventListener("refused", ({ data }) => {
      if ((JSON.parse(data) as ErrorBody).code === "unauthenticated") this.noteSignedOut();
    });
    // The browser gives up for good after an error status, as from a proxy during a restart, so the retry is ours.
    source.addEventListener("error", () => {
      this.close();
      this.failures += 1;
      if (this.failures > 1 && this.connection === "live") this.report("lost");
      this.retry = setTimeout(() => this.open(), Math.min(MAX_RETRY_MS, RETRY_MS * this.failures));
    });
  }

  private expectSign(): void {
    clearTimeout(this.silence);
    this.silence = setTimeout(() => {
      if (this.connection === "live") this.report("lost");
      this.open();
    }, SILENCE_MS);
  }

  private close(): void {
    clearTimeout(this.silence);
    clearTimeout(this.retry);
    this.source?.close();
    this.source = null;
  }

  private report(connection: Connection): void {
    this.connection = connection;
    for (const listener of this.listeners) listener();
  }
}
