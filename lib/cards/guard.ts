import { type Change, changesSince, fieldLabel, isRecord, quoted, type Seen } from "@/lib/model/seen";
import type { HoldView } from "@/lib/model/views/card";
import { type SeenGuard, tellChanges } from "@/lib/platform/context";
import { loadCard } from "./store";
import { toCardView } from "./view";

const hasMoved = (all: Change[]): boolean => all.some(({ field }) => field === "status");

export const cardGuard: SeenGuard<{ id: string; board?: string }> = {
  async look(ctx, { id, board }) {
    return { subject: id, facts: toCardView(await loadCard(ctx, { id, board })) };
  },
  says: {
    status: ({ saw, now }) => `it went from ${saw} to ${now}`,
    status_since: (_, all) => (all.length > 1 ? null : "it has moved, and come back"),
    current_run_id: ({ saw, now }, all) =>
      now === null ? `run ${saw} has ended` : saw === null && hasMoved(all) ? null : `run ${now} has begun`,
    hold({ saw, now }, all) {
      if (now === null) return hasMoved(all) ? null : "it is no longer held";
      const [was, is] = [saw, now].map((hold) => (hold as Partial<HoldView> | null)?.reason);
      if (is === undefined) return "it has been held anew";
      if (was === is) return `it was released, and has asked ${quoted(is)} again`;
      return was === undefined
        ? `it now waits on ${quoted(is)}`
        : `it waited on ${quoted(was)}, and now waits on ${quoted(is)}`;
    },
    goal({ saw, now }) {
      const parts = Object.entries((now ?? {}) as Seen)
        .filter(([clause, text]) => String(text ?? "") !== String((saw as Seen | null)?.[clause] ?? ""))
        .map(([clause, text]) => `under ${fieldLabel(clause)}, its goal now has ${quoted(text)}`);
      return parts.join("; ") || "its goal is not the same";
    },
  },
};

/** For a write to several cards: `seen` holds what was seen of each, by its id. */
export const cardsGuard: SeenGuard<{ ids: string[]; board?: string }> = {
  async look(ctx, { ids, board }) {
    const facts: Record<string, unknown> = {};
    for (const id of ids) facts[id] = (await cardGuard.look(ctx, { id, board })).facts;
    const only = Object.keys(facts).length === 1 ? ids[0] : undefined;
    const say = ({ field: id, saw, now }: Change): string => {
      if (!isRecord(saw) || !isRecord(now)) return `give the fields that you saw of ${id} as an object`;
      const told = tellChanges(changesSince(saw, now), cardGuard.says);
      return only ? told : `${id} (${told})`;
    };
    return { subject: only ?? "The selection", facts, says: Object.fromEntries(ids.map((id) => [id, say])) };
  },
};
