import { type Change, quoted } from "@/lib/model/seen";
import type { SeenGuard } from "@/lib/platform/context";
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
    hold({ now }, all) {
      if (now === null) return hasMoved(all) ? null : "it is no longer held";
      return `it now waits on ${quoted((now as { reason?: string }).reason ?? now)}`;
    },
  },
};
