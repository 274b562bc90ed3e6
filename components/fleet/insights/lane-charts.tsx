import type { ReactNode } from "react";
import { Bar, BarChart, XAxis, YAxis } from "recharts";
import { Section } from "@/components/ui/layout";
import { clip, formatMoney } from "@/lib/model/format";
import { formatFirstPass, formatLaneCost, formatRework, makerLabel, UNKNOWN } from "@/lib/model/insights";
import type { LaneInsight } from "@/lib/model/views/insights";
import { AXIS } from "./chart-style";
import { NumberTable } from "./number-table";

const ROW_HEIGHT = 28;
const MAX_CHARTED = 12;

const MEASURES = [
  { title: "Approved at first review", key: "first_pass_rate", format: (rate: number) => `${Math.round(rate * 100)}%` },
  { title: "Rework per accepted card", key: "rework_per_accepted", format: (times: number) => times.toFixed(2) },
  { title: "Cost per accepted card", key: "cost_per_accepted_usd", format: formatMoney },
] as const;

export function LaneCharts({ lanes }: { lanes: LaneInsight[] }): ReactNode {
  if (lanes.length === 0) {
    return (
      <Section title="Lanes and people">
        <p className="panel px-3 py-4 text-muted">No work was reviewed, accepted or paid for in this period.</p>
      </Section>
    );
  }
  return (
    <Section title="Lanes and people">
      <div className="panel flex flex-col gap-4 p-3">
        <div className="grid gap-x-6 gap-y-4 md:grid-cols-3">
          {MEASURES.map((measure) => (
            <LaneBars key={measure.key} measure={measure} lanes={lanes.slice(0, MAX_CHARTED)} />
          ))}
        </div>
        <NumberTable
          label="Lanes"
          headings={["Done by", "Accepted", ...MEASURES.map(({ title }) => title)]}
          rows={lanes.map((lane) => [
            makerLabel(lane.lane),
            lane.accepted,
            formatFirstPass(lane),
            formatRework(lane),
            formatLaneCost(lane),
          ])}
        />
      </div>
    </Section>
  );
}

function LaneBars({
  measure: { title, key, format },
  lanes,
}: {
  measure: (typeof MEASURES)[number];
  lanes: LaneInsight[];
}): ReactNode {
  const label = (name: string): string => {
    const value = lanes.find(({ lane }) => lane === name)?.[key] ?? null;
    return value === null ? UNKNOWN : format(value);
  };
  return (
    <figure className="min-w-0">
      <figcaption className="mb-1 text-muted text-xs">{title}</figcaption>
      {/* The table below says the same to a screen reader. */}
      <div aria-hidden>
        <BarChart
          responsive
          accessibilityLayer={false}
          layout="vertical"
          data={lanes}
          margin={{}}
          style={{ width: "100%", height: lanes.length * ROW_HEIGHT }}
        >
          <XAxis hide type="number" domain={[0, key === "first_pass_rate" ? 1 : "dataMax"]} />
          <YAxis
            {...AXIS}
            type="category"
            dataKey="lane"
            width={96}
            interval={0}
            tickFormatter={(name) => clip(makerLabel(name), 15)}
          />
          <YAxis
            {...AXIS}
            yAxisId="value"
            orientation="right"
            type="category"
            dataKey="lane"
            width={64}
            interval={0}
            tickFormatter={label}
          />
          <Bar dataKey={key} fill="var(--accent)" barSize={10} radius={2} isAnimationActive={false} />
        </BarChart>
      </div>
    </figure>
  );
}
