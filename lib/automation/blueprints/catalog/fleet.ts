import { shellQuote } from "@/lib/model/shell";
import type { Blueprint } from "../blueprint";
import { choice, day, deliver, LANE, recurrence, text, time } from "../slots";

const FLEET = { category: "Fleet", source: "built-in", needs: null } as const;

/** Builds a report's command line, which a person can also run by hand. */
function report(name: string, options: Record<string, string | boolean> = {}): string {
  const flags = Object.entries(options).flatMap(([flag, value]) => {
    if (typeof value === "string") return `--${flag} ${shellQuote(value)}`;
    return value ? `--${flag}` : [];
  });
  return ["muster report", name, ...flags].join(" ");
}

export const FLEET_BLUEPRINTS: Blueprint[] = [
  {
    ...FLEET,
    key: "board-standup",
    title: "Board stand-up",
    description: "What was finished, what is running, and what waits for a person.",
    slots: [time("09:00"), recurrence("weekdays"), deliver()],
    job: ({ cron }) => ({ schedule: cron, command: report("standup", { state: "standup.json" }) }),
  },
  {
    ...FLEET,
    key: "stale-card-sweep",
    title: "Stale-card sweep",
    description: "The cards that have not moved for days, with who can move each.",
    slots: [
      choice("days", "Days without a move", 3, [1, 2, 3, 5, 7, 14, 30]),
      choice("comment", "Also comment on each, once", "no", ["no", "yes"]),
      time("10:00"),
      recurrence("weekdays"),
      deliver(),
    ],
    job: ({ cron, get }) => ({
      schedule: cron,
      command: report("stale", { days: get("days"), comment: get("comment") === "yes" }),
    }),
  },
  {
    ...FLEET,
    key: "fleet-probe",
    title: "Fleet probe",
    description: "Watches clocks, lanes, pauses and cards in trouble, and reports only changes.",
    slots: [choice("interval_min", "Minutes between probes", 5, [1, 5, 15, 30, 60]), deliver()],
    job: ({ get }) => ({
      schedule: `every ${get("interval_min")}m`,
      command: report("probe", { state: "probe.json" }),
    }),
  },
  {
    ...FLEET,
    key: "weekly-flow-report",
    title: "Weekly flow report",
    description: "Throughput, cycle time, waiting and cost, beside the week before.",
    slots: [time("09:00"), day("monday"), deliver()],
    job: ({ cron, timezone }) => ({ schedule: cron, command: report("flow", { days: "7", "time-zone": timezone }) }),
  },
  {
    ...FLEET,
    key: "recurring-card",
    title: "Recurring card",
    description: "Puts the same card on the board at each due time.",
    slots: [
      text("title", "Title", { help: "{date} and {time} become the due time" }),
      text("body", "Description", { optional: true }),
      time("09:00"),
      recurrence("weekdays"),
      LANE,
      choice("unfinished", "While the last card is unfinished", "make another", [
        "make another",
        "skip",
        "wait for it",
      ]),
      deliver(),
    ],
    job: ({ cron, get }) => ({
      name: get("title"),
      schedule: cron,
      card: { title: get("title"), body: get("body") || null },
      overlap: ({ skip: "skip", "wait for it": "queue" } as const)[get("unfinished")] ?? "allow",
    }),
  },
  {
    ...FLEET,
    key: "job-registry",
    title: "Job registry",
    description: "A reference card for each job, and a roll-up that flags paused ones for their owners.",
    permission: "route",
    slots: [time("08:00"), recurrence("everyday"), deliver()],
    job: ({ cron }) => ({ schedule: cron, command: report("jobs") }),
  },
];
