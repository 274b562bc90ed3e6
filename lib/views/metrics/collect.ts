import { Registry } from "prom-client";
import { loadFleet } from "@/lib/fleet";
import { type App, type Context, inReadTransaction, type TaskContext } from "@/lib/platform/context";
import { addGauges } from "./gauges";
import { RunCounters } from "./run-counters";

const scrapesOf = new WeakMap<App, { counters: RunCounters; last: Promise<unknown> }>();

/** One scrape at a time, or two scrapers would count the same run. */
export function collectMetrics(scope: TaskContext): Promise<string> {
  const { app } = scope;
  const { counters, last } = scrapesOf.get(app) ?? {
    counters: new RunCounters(app.clock.now()),
    last: Promise.resolve(),
  };
  const text = last.then(() => inReadTransaction(scope, (ctx) => render(ctx, counters)));
  scrapesOf.set(app, { counters, last: text.catch(() => {}) });
  return text;
}

async function render(ctx: Context, counters: RunCounters): Promise<string> {
  const fleet = await loadFleet(ctx);
  const lanes = fleet.lanes.map((lane) => lane.name);
  await counters.catchUp(ctx, lanes);
  const gauges = new Registry();
  await addGauges(ctx, fleet, gauges);
  return Registry.merge([gauges, counters.registry]).metrics();
}
