import { z } from "zod";
import * as field from "@/lib/model/fields";
import { isTimeZone } from "@/lib/model/insights";
import { insightsView } from "@/lib/model/views/insights";
import { read } from "@/lib/platform/context";
import { computeInsights } from "./compute";

export const showInsights = read({
  summary: "Show throughput, flow, cycle time, waiting, and each lane's quality and cost over a period",
  route: "GET /insights",
  access: ["read"],
  input: z.strictObject({
    board: field.boardSlug.optional().describe("Without it, every open board"),
    days: z.int().min(1).max(366).default(30),
    until: z.iso.date("must be a date such as 2030-01-31").optional().describe("The last day; today by default"),
    time_zone: z.string().max(64).refine(isTimeZone, "must be a time zone such as Europe/Paris").default("UTC"),
  }),
  output: insightsView,
  run: computeInsights,
});
