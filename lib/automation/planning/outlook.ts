import type { Outlook } from "@/lib/model/orchestration";
import { type Context, readSetting } from "@/lib/platform/context";
import type { Board } from "@/lib/platform/db";
import { isPaused, spawnsWorkers } from "@/lib/runs/lanes";

export interface Forecast {
  knows(assignee: string): boolean;
  outlookOf(card: { status: string; assignee: string | null; reference?: boolean }): Outlook;
}

/** Tells what becomes of cards on a board, given today's lanes, people and pauses. */
export async function loadForecast(ctx: Context, board: Board): Promise<Forecast> {
  const lanes = new Map((await ctx.db.lane.findMany()).map((lane) => [lane.name, lane]));
  const people = await ctx.db.person.findMany({ where: { disabledAt: null }, select: { name: true } });
  const names = new Set([...lanes.keys(), ...people.map((person) => person.name)]);
  const allPaused = board.pausedAt !== null || (await readSetting(ctx, "pause")) !== null;
  return {
    knows: (assignee) => names.has(assignee),
    outlookOf({ status, assignee, reference }) {
      if (reference) return "reference";
      if (status === "todo") return "waits";
      if (status !== "ready") return "held";
      if (assignee === null) return "unassigned";
      if (!names.has(assignee)) return "unroutable";
      const lane = lanes.get(assignee);
      if (!lane || !spawnsWorkers(lane)) return "manual";
      return allPaused || isPaused(lane, ctx.now) ? "paused" : "starts";
    },
  };
}
