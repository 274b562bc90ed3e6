import { z } from "zod";
import { loadBoard } from "@/lib/cards/boards";
import * as field from "@/lib/model/fields";
import { plural } from "@/lib/model/format";
import { formatFirstPass, formatLaneCost, formatSpan, makerLabel } from "@/lib/model/insights";
import { knownAs, parseZone } from "@/lib/model/schedules";
import { DAY_SECONDS } from "@/lib/model/time";
import { FLOW_STATUSES, type InsightsView } from "@/lib/model/views/insights";
import { read } from "@/lib/platform/context";
import { computeInsights } from "@/lib/views/insights";
import { inline, listing, paragraphs, reportView } from "./text";

const MEASURES: Record<string, (period: InsightsView) => string> = {
  Accepted: ({ accepted }) => plural(accepted, "card"),
  "Median cycle time": ({ cycle_time }) => formatSpan(cycle_time.median_seconds),
  "85th percentile of cycle time": ({ cycle_time }) => formatSpan(cycle_time.p85_seconds),
  "Median wait for a person": ({ waits }) => formatSpan(waits.median_seconds),
  "Open at the end": ({ days }) =>
    plural(
      FLOW_STATUSES.reduce((sum, status) => sum + (days.at(-1)?.flow[status] ?? 0), 0),
      "card",
    ),
};

export const flowReport = read({
  summary: "Report a board's flow over the last whole days, beside the period before",
  route: "GET /boards/{board}/reports/flow",
  access: ["read"],
  input: z.strictObject({
    board: field.boardSlug,
    days: z.int().min(1).max(366).default(7),
    time_zone: z.string().max(64).default("UTC"),
  }),
  output: reportView,
  async run(ctx, asked) {
    // A job passes its own zone, and keeps the days that were confirmed even if that is an abbreviation.
    const kept = ctx.actor.run?.subject === "job" ? knownAs(asked.time_zone) : undefined;
    const query = { ...asked, time_zone: kept ?? parseZone(asked.time_zone, "time_zone") };
    const board = await loadBoard(ctx, query.board);
    // Swedish writes dates as ISO does.
    const today = Date.parse(ctx.now.toLocaleDateString("sv", { timeZone: query.time_zone }));
    const ago = (days: number): string => new Date(today - days * DAY_SECONDS * 1000).toISOString().slice(0, 10);
    const period = await computeInsights(ctx, { ...query, until: ago(1) });
    const before = await computeInsights(ctx, { ...query, until: ago(1 + query.days) });
    const heading = `Flow of ${inline(board.name)}, ${ago(query.days)} to ${ago(1)} (${query.time_zone})`;
    const measures = Object.entries(MEASURES).map(([name, of]) => `${name}: ${of(period)} (before: ${of(before)})`);
    const lanes = period.lanes.map(
      (lane) =>
        `${makerLabel(lane.lane)}: ${lane.accepted} accepted; first pass: ${formatFirstPass(lane)}; cost a card: ${formatLaneCost(lane)}`,
    );
    return { text: paragraphs(listing(heading, measures), listing("Lanes", lanes)) };
  },
});
