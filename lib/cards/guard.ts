import { type Change, changesSince, fieldLabel, isRecord, quoted, type Seen } from "@/lib/model/seen";
import type { HoldView } from "@/lib/model/views/card";
import { type Sayings, type SeenGuard, tellChanges } from "@/lib/platform/context";
import { gatesOf } from "./checks";
import { loadCard } from "./store";
import { toCardView } from "./view";

const hasMoved = (all: Change[]): boolean => all.some(({ field }) => field === "status");

export const cardGuard: SeenGuard<{ id: string; board?: string }> = {
  async look(ctx, { id, board }) {
    const card = await loadCard(ctx, { id, board });
    // A card is shown with its named gates as they are now, and not with its own copies of them.
    const facts = { ...toCardView(card), gates: await gatesOf(ctx, card) };
    return { subject: id, facts, says: sayingsOf(facts.hold) };
  },
};

function sayingsOf(held: HoldView | null): Sayings {
  return {
    status: ({ saw, now }) => `it went from ${saw} to ${now}`,
    status_since: (_, all) => (all.length > 1 ? null : "it has moved, and come back"),
    current_run_id: ({ saw, now }, all) =>
      now === null ? `run ${saw} has ended` : saw === null && hasMoved(all) ? null : `run ${now} has begun`,
    hold({ saw }, all) {
      if (held === null) return hasMoved(all) ? null : "it is no longer held";
      const was = (saw as Partial<HoldView> | null)?.reason;
      // Whoever sends their answer again answers this question, and may have read it nowhere else.
      const is = held.kind === "needs_input" ? `"${held.reason}"` : quoted(held.reason);
      if (was === held.reason) return `it was released, and has asked ${is} again`;
      return was === undefined ? `it now waits on ${is}` : `it waited on ${quoted(was)}, and now waits on ${is}`;
    },
    goal({ saw, now }) {
      const parts = Object.entries((now ?? {}) as Seen)
        .filter(([clause, text]) => String(text ?? "") !== String((saw as Seen | null)?.[clause] ?? ""))
        .map(([clause, text]) => `under ${fieldLabel(clause)}, its goal now has ${quoted(text)}`);
      return parts.join("; ") || "its goal is not the same";
    },
  };
}

/** For a write to several cards: `seen` holds what was seen of each, by its id. */
export const cardsGuard: SeenGuard<{ ids: string[]; board?: string }> = {
  async look(ctx, { ids, board }) {
    const facts: Record<string, unknown> = {};
    const sayings: Record<string, Sayings | undefined> = {};
    for (const id of ids) ({ facts: facts[id], says: sayings[id] } = await cardGuard.look(ctx, { id, board }));
    const only = Object.keys(facts).length === 1 ? ids[0] : undefined;
    const say = ({ field: id, saw, now }: Change): string => {
      if (!isRecord(saw) || !isRecord(now)) return `give the fields that you saw of ${id} as an object`;
      const told = tellChanges(changesSince(saw, now), sayings[id]);
      return only ? told : `${id} (${told})`;
    };
    return { subject: only ?? "The selection", facts, says: Object.fromEntries(ids.map((id) => [id, say])) };
  },
};
