import type { Command } from "@commander-js/extra-typings";
import { plural } from "@/lib/model/format";
import {
  formatFirstPass,
  formatLaneCost,
  formatRework,
  formatSpan,
  makerLabel,
  WAIT_STATUSES,
} from "@/lib/model/insights";
import type { InsightsView, Spread } from "@/lib/model/views/insights";
import { atLeast } from "../../options";
import { verb } from "../../program";
import type { Session } from "../../session";
import { facts, section, table } from "../../text";

export function insightsVerb(program: Command, session: Session): void {
  verb(program, "insights", "Show throughput, cycle time, waiting, and each lane's quality and cost")
    .option("--days <count>", "the length of the period (default: 30)", atLeast(1))
    .option("--until <date>", "its last day, as YYYY-MM-DD (default: today)")
    .option("--time-zone <name>", "where the days begin (default: this machine's)")
    .action(async ({ days, until, timeZone = Intl.DateTimeFormat().resolvedOptions().timeZone }) => {
      const query = { board: session.namedBoard, days, until, time_zone: timeZone };
      await session.report(await session.call("fleet.insights", query), formatInsights);
    });
}

function formatSpread({ count, median_seconds, p85_seconds }: Spread, noun: string): string {
  if (count === 0) return "unknown";
  return `median ${formatSpan(median_seconds)}, 85th percentile ${formatSpan(p85_seconds)} (${plural(count, noun)})`;
}

function formatInsights({ days, lanes, ...total }: InsightsView): string[] {
  const dayRows = days
    .filter((day) => day.accepted > 0)
    .map(({ date, accepted, cycle_time: time }) => [
      date,
      accepted,
      formatSpan(time.median_seconds),
      formatSpan(time.p85_seconds),
    ]);
  const laneRows = lanes.map((lane) => [
    makerLabel(lane.lane),
    lane.accepted,
    formatFirstPass(lane),
    formatRework(lane),
    formatLaneCost(lane),
  ]);
  return [
    `${total.board ?? "Every board"}, ${days[0]?.date} to ${days.at(-1)?.date} (${total.time_zone})`,
    ...facts({
      accepted: plural(total.accepted, "card"),
      "cycle time": formatSpread(total.cycle_time, "card"),
      "wait for a person": formatSpread(total.waits, "wait"),
      "waited in all": WAIT_STATUSES.map((status) => `${status} ${formatSpan(total.waiting_seconds[status])}`).join(
        ", ",
      ),
    }),
    ...section("Days", table(["DATE", "ACCEPTED", "MEDIAN", "85TH"], dayRows, "No card was accepted.")),
    ...section(
      "Lanes and people",
      table(["NAME", "ACCEPTED", "FIRST PASS", "REWORK A CARD", "COST A CARD"], laneRows, "No work was accepted."),
    ),
  ];
}
