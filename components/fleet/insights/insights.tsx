"use client";

import { ChartColumn } from "lucide-react";
import type { ReactNode } from "react";
import { useSeeded } from "@/components/data/operations";
import { Empty, Page } from "@/components/ui/layout";
import { STATUS_LOOKS } from "@/components/ui/status";
import { plural } from "@/lib/model/format";
import { formatSpan, WAIT_STATUSES } from "@/lib/model/insights";
import { FLOW_STATUSES, type InsightsView } from "@/lib/model/views/insights";
import type { InsightsFilter } from "./address";
import { STATUS_COLOURS } from "./chart-style";
import { DayChart, type Series } from "./day-chart";
import { Filters } from "./filters";
import { LaneCharts } from "./lane-charts";

/** Not on every event: it reads the whole period. */
const REFETCH_MS = 300_000;

function lookOf(status: keyof typeof STATUS_COLOURS): Omit<Series, "of"> {
  return { name: STATUS_LOOKS[status].label, colour: STATUS_COLOURS[status] };
}

const THROUGHPUT: Series[] = [{ name: "Accepted", colour: STATUS_COLOURS.done, of: (day) => day.accepted }];
const FLOW = (["done", ...FLOW_STATUSES] as const).map(
  (status): Series => ({ ...lookOf(status), of: (day) => day.flow[status] }),
);
const CYCLE_TIME: Series[] = [
  { name: "85th percentile", colour: "var(--muted)", of: (day) => day.cycle_time.p85_seconds },
  // Last, so that it is drawn on top where the two are equal.
  { name: "Median", colour: "var(--accent)", of: (day) => day.cycle_time.median_seconds },
];
const WAITING = WAIT_STATUSES.map(
  (status): Series => ({ ...lookOf(status), of: (day) => day.waiting_seconds[status] }),
);

export function Insights({ filter }: { filter: InsightsFilter }): ReactNode {
  const insights = useSeeded("fleet.insights", filter, { refetchInterval: REFETCH_MS });
  const { days, lanes } = insights;
  const blank = lanes.length === 0 && days.every((day) => Object.values(day.flow).every((count) => count === 0));
  return (
    <Page title="Insights" actions={<Filters filter={filter} />}>
      {blank ? (
        <Empty icon={ChartColumn} title="Nothing to chart in this period">
          Charts appear once cards are filed and worked on. Try a longer period, or another board.
        </Empty>
      ) : (
        <>
          <Headlines {...insights} />
          <div className="grid gap-5 lg:grid-cols-2">
            <DayChart
              title="Throughput"
              note="Cards accepted each day"
              empty="No card was accepted in this period."
              shape="bars"
              unit="cards"
              days={days}
              series={THROUGHPUT}
            />
            <DayChart
              title="Cumulative flow"
              note="Cards in each status at the end of the day. A band that widens is a queue"
              empty="No card was open in this period."
              shape="areas"
              unit="cards"
              days={days}
              series={FLOW}
            />
            <DayChart
              title="Cycle time"
              note="From first claim to done, by the day of acceptance"
              empty="Unknown: no card was claimed and then accepted."
              shape="lines"
              unit="seconds"
              days={days}
              series={CYCLE_TIME}
            />
            <DayChart
              title="Waiting for a person"
              note="Time spent in review, blocked or in triage, summed over the cards"
              empty="No card waited for a person."
              shape="bars"
              unit="seconds"
              days={days}
              series={WAITING}
            />
          </div>
          <LaneCharts lanes={lanes} />
        </>
      )}
      <p className="text-muted text-xs">Days begin at midnight in {insights.time_zone}.</p>
    </Page>
  );
}

function Headlines({ accepted, days, cycle_time, waits }: InsightsView): ReactNode {
  const figures = [
    ["Accepted", accepted.toLocaleString("en"), `in ${plural(days.length, "day")}`],
    ["Median cycle time", formatSpan(cycle_time.median_seconds), `of ${plural(cycle_time.count, "card")}`],
    ["85% are done within", formatSpan(cycle_time.p85_seconds), "from their first claim"],
    ["Median wait for a person", formatSpan(waits.median_seconds), `of ${plural(waits.count, "wait")}`],
  ];
  return (
    <dl className="grid grid-cols-2 gap-2 lg:grid-cols-4">
      {figures.map(([name, value, note]) => (
        <div key={name} className="panel px-3 py-2.5">
          <dt className="text-muted text-xs">{name}</dt>
          <dd className="font-semibold text-xl tabular-nums tracking-tight">{value}</dd>
          <dd className="text-muted text-xs">{note}</dd>
        </div>
      ))}
    </dl>
  );
}
