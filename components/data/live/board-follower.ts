import type { Query, QueryClient } from "@tanstack/react-query";
import { isUnreachable, read } from "@/components/data/api";
import type { Output } from "@/lib/api/operations/types";
import { isFiltered, type SnapshotInput } from "@/lib/model/board-view";
import type { Activity } from "./activity";
import { type Patch, patchBoard, type Snapshot } from "./board-cache";

const IDS_AT_ONCE = 500;
const MIN_GAP_MS = 150;
const RETRY_MS = 2000;

/**
 * Keeps open boards current. A plain board is patched from the stream alone. Only the server knows what passes a
 * filter, so a filtered or grouped one asks it about just the cards that changed.
 */
export class BoardFollower {
  private readonly unasked = new Map<Query, Set<string>>();
  /** The silent cards that each board of problems was last asked about. */
  private readonly silent = new WeakMap<Query, Set<string>>();

  constructor(private readonly cache: QueryClient) {}

  apply(changes: Output<"events.changes">): void {
    const namesChanged = changes.events.some(({ kind }) => /^(lane|person)_(added|removed|updated)$/.test(kind));
    for (const query of this.cache.getQueryCache().findAll({ queryKey: ["boards.snapshot"] })) {
      const input = query.queryKey[1] as SnapshotInput;
      if ("limit" in input) continue;
      // Whether an assignee is unknown changes with no event on its cards.
      if (namesChanged && input.problems) void this.cache.invalidateQueries({ queryKey: query.queryKey, exact: true });
      const counts = changes.counts[input.board];
      if (!counts) continue;
      const cards = changes.cards.filter((card) => card.board === input.board);
      const ids = cards.map((card) => card.id);
      if (!isFiltered(input) && !input.group) this.patch(query, { ids, cards, counts });
      else if (query.getObserversCount() > 0) this.note(query, ids);
      else this.cache.getQueryCache().remove(query);
    }
  }

  /** A worker falls silent, and speaks again, with no event. */
  applySilence(activity: Activity): void {
    for (const query of this.cache.getQueryCache().findAll({ queryKey: ["boards.snapshot"] })) {
      const { board, problems } = query.queryKey[1] as SnapshotInput;
      if (!problems) continue;
      const shown = (query.state.data as Snapshot | undefined)?.cards ?? [];
      const before = this.silent.get(query) ?? new Set(shown.flatMap(({ id, run }) => (run?.silent_since ? id : [])));
      const now = new Set(activity.flatMap((run) => (run.board === board && run.silent_since && run.task_id) || []));
      this.silent.set(query, now);
      const changed = [...before, ...now].filter((id) => before.has(id) !== now.has(id));
      if (changed.length > 0) this.note(query, changed);
    }
  }

  private patch(query: Query, patch: Patch): void {
    this.cache.setQueryData<Snapshot>(query.queryKey, (old) => old && patchBoard(old, patch));
  }

  private note(query: Query, ids: string[]): void {
    const waiting = this.unasked.get(query);
    if (waiting) for (const id of ids) waiting.add(id);
    else void this.ask(query, new Set(ids));
  }

  private async ask(query: Query, waiting: Set<string>): Promise<void> {
    this.unasked.set(query, waiting);
    while (waiting.size > 0 && query.getObserversCount() > 0) {
      const ids = [...waiting].slice(0, IDS_AT_ONCE);
      for (const id of ids) waiting.delete(id);
      const started = performance.now();
      try {
        this.patch(query, { ids, ...(await read("boards.matches", { ...(query.queryKey[1] as SnapshotInput), ids })) });
        // A filter that is slow to count is counted less often.
        await pause(Math.max(MIN_GAP_MS, Math.min(RETRY_MS, 2 * (performance.now() - started))));
      } catch (error) {
        if (isUnreachable(error)) for (const id of ids) waiting.add(id);
        else await this.cache.invalidateQueries({ queryKey: query.queryKey, exact: true });
        await pause(RETRY_MS);
      }
    }
    this.unasked.delete(query);
    if (waiting.size > 0) this.cache.getQueryCache().remove(query);
  }
}

function pause(ms: number): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, ms));
}
