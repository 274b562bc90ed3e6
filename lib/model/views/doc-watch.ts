import { z } from "zod";
import { CHANGE_KINDS } from "../doc-watch";

const scanProgress = z.object({
  source: z
    .enum(["sitemap", "links"])
    .nullable()
    .describe("Whether a sitemap named pages. Links are followed either way"),
  found: z.int().describe("Addresses to read, so far"),
  checked: z.int(),
  disallowed: z.int().describe("Left alone because of robots.txt"),
  bound: z.string().nullable().describe("Why part of the site may be missing, such as a limit that cut it short"),
  stopped_at: z.string().optional().describe("The page at which it was cut short, where the next scan begins"),
  dead_links: z.int().describe("Links that lead to no page, and never did. They are no failure"),
  failed: z.int(),
  problems: z.array(z.object({ url: z.string(), message: z.string() })).describe("The first 100 failures"),
});
export type ScanProgress = z.output<typeof scanProgress>;

export const scanView = scanProgress.extend({
  id: z.int(),
  site: z.int(),
  state: z.enum(["queued", "running", "done", "failed", "stopped"]),
  baseline: z.boolean(),
  new: z.int().describe("Cards made, as are changed and removed"),
  changed: z.int(),
  removed: z.int(),
  error: z.string().nullable(),
  requested_by: z.string(),
  created_at: z.int(),
  ended_at: z.int().nullable(),
});
export type ScanView = z.output<typeof scanView>;

export const siteView = z.object({
  id: z.int(),
  board: z.string(),
  url: z.string(),
  prefix: z.string(),
  assignee: z.string().nullable(),
  max_pages: z.int(),
  max_seconds: z.int(),
  pages: z.int(),
  held: z.int(),
  scan: scanView.nullable().describe("The latest"),
});
export type SiteView = z.output<typeof siteView>;

export const changeView = z.object({
  id: z.string().describe("The card"),
  board: z.string(),
  site: z.int(),
  kind: z.enum(CHANGE_KINDS),
  url: z.string(),
  title: z.string(),
  assignee: z.string().nullable(),
});
export type ChangeView = z.output<typeof changeView>;
