import { judgeIsSet } from "@/lib/cards";
import { loadBoard } from "@/lib/cards/boards";
import { type DailyMeter, type Gauge, readMeter } from "@/lib/cards/budgets";
import { dispatcherState, loadClocks, loadHosts, loadInUse } from "@/lib/fleet";
import type { ClockView } from "@/lib/model/views/fleet";
import type { HostView } from "@/lib/model/views/hosts";
import type { Context } from "@/lib/platform/context";
import type { Board, Lane, Model } from "@/lib/platform/db";
import { modelFor } from "@/lib/platform/llm";

/** What the manifests of one request have in common, so that a list reads each thing once. */
export interface Scene {
  ctx: Context;
  clocks: ClockView[];
  hosts: HostView[];
  judge: Model | null;
  board(slug: string): Promise<Board>;
  lane(name: string | null): Lane | null;
  gauges(meter: DailyMeter): Promise<Gauge[]>;
}

export async function loadScene(ctx: Context): Promise<Scene> {
  const lanes = await ctx.db.lane.findMany();
  const boards = new Map<string, Board>();
  const gauges = new Map<string, Gauge[]>();
  const dispatcher = await dispatcherState(ctx);
  return {
    ctx,
    clocks: await loadClocks(ctx, dispatcher.alive),
    hosts: await loadHosts(ctx, lanes, await loadInUse(ctx), dispatcher),
    judge: (await judgeIsSet(ctx)) ? await modelFor(ctx, "judge") : null,
    board: (slug) => once(boards, slug, () => loadBoard(ctx, slug)),
    lane: (name) => lanes.find((lane) => lane.name === name) ?? null,
    gauges: (meter) => once(gauges, `${meter.kind} ${meter.name}`, () => readMeter(ctx, meter)),
  };
}

async function once<Value>(known: Map<string, Value>, key: string, load: () => Promise<Value>): Promise<Value> {
  const value = known.get(key) ?? (await load());
  known.set(key, value);
  return value;
}
