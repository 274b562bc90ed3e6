import { loadBoard, toPauseView } from "@/lib/cards/boards";
import { Refusal } from "@/lib/model/errors";
import { quoted } from "@/lib/model/seen";
import type { PauseView } from "@/lib/model/views/fleet";
import { readSetting, type SeenGuard } from "@/lib/platform/context";
import { loadLane, toLaneView } from "@/lib/runs/lanes";
import { loadFleet } from "./status";

export interface PauseTarget {
  lane?: string;
  board?: string;
  all: boolean;
}

export function requireOneTarget({ lane, board, all }: PauseTarget): void {
  if ([lane, board, all].filter(Boolean).length !== 1) {
    throw new Refusal("invalid", "Name exactly one of: a lane, a board, or all.");
  }
}

export const pauseGuard: SeenGuard<PauseTarget> = {
  async look(ctx, target) {
    requireOneTarget(target);
    const { lane, board } = target;
    if (board !== undefined) {
      return { subject: `The board "${board}"`, facts: { pause: toPauseView(await loadBoard(ctx, board)) } };
    }
    if (lane === undefined) return { subject: "The fleet", facts: { pause: await readSetting(ctx, "pause") } };
    const { pause } = toLaneView(ctx, await loadLane(ctx, lane), { running: 0, slotsElsewhere: 0, queued: 0 });
    return { subject: `The lane "${lane}"`, facts: { pause } };
  },
  says: {
    pause({ saw, now }) {
      if (now === null) return "it is no longer paused";
      const { reason } = now as NonNullable<PauseView>;
      return `it has been paused${saw === null ? "" : " again"}${reason ? `, because of ${quoted(reason)}` : ""}`;
    },
  },
};

export const slotsGuard: SeenGuard<object> = {
  look: async (ctx) => ({ subject: "The server", facts: { slots: (await loadFleet(ctx)).slots } }),
  says: {
    slots({ saw, now }) {
      const [before, after] = [saw, now].map((slots) => (slots as { total?: number } | null)?.total);
      return before === after ? "the slots in use have changed" : `it now has ${after} slots`;
    },
  },
};
