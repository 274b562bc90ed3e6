import { z } from "zod";
import { BREAKERS } from "../checks";

export const spendView = z.object({
  tokens: z.int().nullable().describe("Input and output; null if nothing was reported"),
  cost_usd: z.number().nullable().describe("Null unless all of it has a price"),
  priced_usd: z.number().describe("The part whose price is known, which is what a money budget counts"),
});
export type SpendView = z.output<typeof spendView>;

const limitView = z.object({
  name: z.enum(BREAKERS),
  threshold: z.number().nullable().describe("Null for no limit"),
  value: z.number().nullable().describe("Null if unknown"),
  of: z.string().nullable().describe("The ancestor, lane or board whose limit it is, if not the card's own"),
});
export type LimitView = z.output<typeof limitView>;

export const cardUsageView = spendView.extend({
  descendants: z.int().describe("Cards made by its workers, and theirs. The totals include them"),
  unreported_runs: z.int().describe("Ended runs that reported no usage, and so are missing from the totals"),
  limits: z.array(limitView),
});
export type CardUsageView = z.output<typeof cardUsageView>;
