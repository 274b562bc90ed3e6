import { z } from "zod";
import { WAIT_STATUSES } from "../insights";

/** The statuses of unfinished cards, from the last to the first, as a cumulative flow diagram stacks them. */
export const FLOW_STATUSES = ["review", "blocked", "running", "ready", "scheduled", "todo", "triage"] as const;
export type FlowStatus = (typeof FLOW_STATUSES)[number];

const spread = z.object({
  count: z.int(),
  median_seconds: z.number().nullable(),
  p85_seconds: z.number().nullable(),
});
export type Spread = z.output<typeof spread>;

const waited = z.record(z.enum(WAIT_STATUSES), z.number()).describe("Seconds, summed over the cards");

const dayView = z.object({
  date: z.string(),
  accepted: z.int(),
  flow: z
    .record(z.enum([...FLOW_STATUSES, "done"]), z.int())
    .describe("At the day's end; done counts from the first day"),
  cycle_time: spread,
  waiting_seconds: waited,
});
export type InsightDay = z.output<typeof dayView>;

const laneInsight = z.object({
  lane: z.string().describe("The lane or person that did the work, or - for work and spend that are nobody's"),
  accepted: z.int(),
  first_reviews: z.int(),
  first_pass_approvals: z.int(),
  first_pass_rate: z.number().nullable(),
  sent_back: z.int(),
  rework_per_accepted: z.number().nullable(),
  priced_usd: z.number().describe("The part of its spend that has a price"),
  cost_per_accepted_usd: z.number().nullable(),
});
export type LaneInsight = z.output<typeof laneInsight>;

export const insightsView = z
  .object({
    board: z.string().nullable(),
    time_zone: z.string(),
    from: z.int(),
    to: z.int(),
    accepted: z.int(),
    cycle_time: spread,
    waits: spread.describe("The waits for a person that ended in the period"),
    waiting_seconds: waited,
    days: z.array(dayView),
    lanes: z.array(laneInsight).describe("Their accepted cards add up to the total"),
  })
  .describe("Null is unknown, never zero")
  .meta({ id: "Insights" });
export type InsightsView = z.output<typeof insightsView>;
