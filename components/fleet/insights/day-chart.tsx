import type { ReactNode } from "react";
import { Area, Bar, CartesianGrid, ComposedChart, Line, Tooltip, XAxis, YAxis } from "recharts";
import { Section } from "@/components/ui/layout";
import { formatSpan, UNKNOWN } from "@/lib/model/insights";
import type { InsightDay } from "@/lib/model/views/insights";
import { AXIS, TOOLTIP } from "./chart-style";
import { NumberTable } from "./number-table";

export interface Series {
  name: string;
  colour: string;
  /** Null is unknown, and is not drawn. */
  of(day: InsightDay): number | null;
}

interface DayChartProps {
  title: string;
  note: string;
  /** Said in place of a chart that would have nothing in it. */
  empty: string;
  shape: "bars" | "areas" | "lines";
  unit: "cards" | "seconds";
  days: InsightDay[];
  series: Series[];
}

const DAY_NAME = new Intl.DateTimeFormat("en-US", { month: "short", day: "numeric", timeZone: "UTC" });
const dayName = (date: unknown): string => DAY_NAME.format(new Date(String(date)));
const TIME_STEPS = [1, 5, 15, 60, 300, 900, 1800, 3600, 7200, 10_800, 21_600, 43_200, 86_400];

/** Marks at round times, which round numbers of seconds are not. */
function timeTicks(most: number): number[] {
  const step = TIME_STEPS.find((size) => size * 4 >= most) ?? Math.ceil(most / 4 / 86_400) * 86_400;
  return Array.from({ length: Math.ceil(most / step) + 1 }, (_, index) => index * step);
}

export function DayChart({ title, note, empty, shape, unit, days, series }: DayChartProps): ReactNode {
  const format = (value: unknown): string => {
    if (typeof value !== "number") return UNKNOWN;
    return unit === "seconds" ? formatSpan(value) : value.toLocaleString("en");
  };
  const values = days.map((day) => series.map(({ of }) => of(day) ?? 0));
  const most = Math.max(...values.map((row) => (shape === "lines" ? Math.max(...row) : row.reduce((a, b) => a + b))));
  const known = shape === "lines" ? days.some((day) => series.some(({ of }) => of(day) !== null)) : most > 0;
  const ticks = unit === "seconds" ? timeTicks(Math.max(1, most)) : undefined;
  return (
    <Section title={title}>
      <div className="panel flex flex-1 flex-col gap-3 p-3">
        <p className="text-muted text-xs">{note}</p>
        {known ? (
          <ComposedChart responsive data={days} title={title} className="h-52 w-full" margin={{ top: 6, right: 12 }}>
            <CartesianGrid vertical={false} stroke="var(--line)" />
            <XAxis {...AXIS} dataKey="date" tickFormatter={dayName} minTickGap={28} />
            <YAxis
              {...AXIS}
              width={44}
              allowDecimals={false}
              tickFormatter={format}
              ticks={ticks}
              domain={[0, ticks?.at(-1) ?? "auto"]}
            />
            <Tooltip {...TOOLTIP} formatter={format} labelFormatter={dayName} />
            {series.map((one) => (
              <Mark key={one.name} shape={shape} {...one} />
            ))}
          </ComposedChart>
        ) : (
          <p className="flex h-52 items-center justify-center text-center text-muted">{empty}</p>
        )}
        {known && series.length > 1 && <Legend series={series} />}
        <details className="mt-auto">
          <summary className="cursor-pointer text-muted text-xs/6 hover:text-ink">Show as a table</summary>
          <NumberTable
            label={title}
            headings={["Day", ...series.map(({ name }) => name)]}
            rows={days.map((day) => [day.date, ...series.map(({ of }) => format(of(day)))])}
          />
        </details>
      </div>
    </Section>
  );
}

function Mark({ shape, name, colour, of }: Series & Pick<DayChartProps, "shape">): ReactNode {
  const shared = { name, dataKey: of, isAnimationActive: false };
  if (shape === "bars") return <Bar {...shared} stackId="all" fill={colour} maxBarSize={28} />;
  if (shape === "areas") return <Area {...shared} stackId="all" fill={colour} fillOpacity={0.75} stroke="none" />;
  return <Line {...shared} stroke={colour} strokeWidth={1.5} dot={{ r: 2, fill: colour }} />;
}

function Legend({ series }: { series: Series[] }): ReactNode {
  return (
    <ul className="flex flex-wrap gap-x-3 gap-y-1 text-muted text-xs">
      {series.map(({ name, colour }) => (
        <li key={name} className="flex items-center gap-1.5">
          <span className="size-2 rounded-xs" style={{ background: colour }} />
          {name}
        </li>
      ))}
    </ul>
  );
}
