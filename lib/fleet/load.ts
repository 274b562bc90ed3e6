import { holdsSlot } from "@/lib/model/outcomes";
import type { Context } from "@/lib/platform/context";

/** Slots in use. */
export interface Load {
  byLane: Map<string, number>;
  /** Boards and hosts count only the workers that Muster starts. */
  byBoard: Map<string, number>;
  byHost: Map<string, number>;
  byLaneOnHost: Map<string, number>;
  /** The scripts of jobs, which take no slot. */
  scripts: number;
}

export async function loadInUse(ctx: Context): Promise<Load> {
  const runs = await ctx.db.direct.all("Run", { releasedAt: null }, ["lane", "boardSlug", "host", "phase", "subject"]);
  const load: Load = { byLane: new Map(), byBoard: new Map(), byHost: new Map(), byLaneOnHost: new Map(), scripts: 0 };
  const count = (counts: Map<string, number>, key: string): unknown => counts.set(key, (counts.get(key) ?? 0) + 1);
  for (const run of runs.filter(({ phase }) => holdsSlot(phase))) {
    if (run.subject === "landing") continue;
    if (run.subject === "job" && run.lane === null) {
      load.scripts++;
      continue;
    }
    if (run.lane !== null) count(load.byLane, run.lane);
    if (run.host === null) continue;
    count(load.byBoard, run.boardSlug);
    count(load.byHost, run.host);
    if (run.lane !== null) count(load.byLaneOnHost, laneOnHost(run.lane, run.host));
  }
  return load;
}

export function laneOnHost(lane: string, host: string): string {
  return `${host}/${lane}`;
}
