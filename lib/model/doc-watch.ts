import { z } from "zod";
import { plural } from "./format";

export const DOC_LIMITS = {
  pages: 1000,
  mostPages: 10_000,
  seconds: 900,
  mostSeconds: 6 * 3600,
  pageBytes: 5 * 1024 * 1024,
  /** The sitemap protocol's own. */
  sitemapBytes: 50 * 1024 * 1024,
  sitemaps: 100,
  fetchSeconds: 30,
  /** Cards in one decision. */
  decided: 500,
} as const;

/** No credential has this key, so nobody else's card can pass for one of these. */
export const DOC_WATCH_KEY = "doc-watch";
export const DOC_HOLD = "Is there something to learn from this page? Release the card to a lane, or dismiss it.";

export const HOW_TO_PROPOSE =
  "Propose each patch with the tool `kanban_propose`, or with `muster propose TARGET --file NEW --reason TEXT`. " +
  "A target is `skill:NAME`, `memory:NAME` or `config:FOLDER/PATH`, and `muster propose --targets` lists them. " +
  "Do not edit those files yourself: only a person's approval writes them.";

/** The hold that a page's card is created in. */
export function isDocHold(card: { createdByKey: string; holdReason: string | null }): boolean {
  return card.createdByKey === DOC_WATCH_KEY && card.holdReason === DOC_HOLD;
}

export const docQueueKey = (siteId: number): string => `docs:${siteId}`;
export const docSitePath = (siteId: number): string => `/learn?site=${siteId}`;
export const siteName = (prefix: string): string => prefix.replace(/^https?:\/\/|\/$/g, "");
export const docQueueTitle = (prefix: string, held: number): string =>
  `${plural(held, "page")} of ${siteName(prefix)} to decide on`;

export const CHANGE_KINDS = ["new", "changed", "removed"] as const;
export type ChangeKind = (typeof CHANGE_KINDS)[number];

export const scanProgress = z.object({
  source: z.enum(["sitemap", "links"]).nullable().describe("How pages were found"),
  found: z.int().describe("Addresses to read, so far"),
  checked: z.int(),
  disallowed: z.int().describe("Left alone because of robots.txt"),
  bound: z.string().nullable().describe("The limit that cut it short"),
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

export function describeScan(scan: ScanView): string {
  if (scan.state === "queued") return "Waiting to start.";
  if (scan.state === "failed") return scan.error ?? "It failed.";
  const made = CHANGE_KINDS.flatMap((kind) => (scan[kind] > 0 ? `${scan[kind]} ${kind}` : [])).join(", ");
  const failed = scan.failed > 0 ? ` ${scan.failed} could not be read.` : "";
  if (scan.state === "running") {
    if (scan.source === null) return "Looking for a sitemap.";
    return `Checked ${scan.checked} of ${scan.found} found so far${made && `: ${made}`}.${failed}`;
  }
  const outcome = scan.baseline ? "stored as the baseline" : made || "no change";
  const opening = scan.state === "stopped" ? "Stopped after" : "Checked";
  const disallowed = scan.disallowed > 0 ? ` robots.txt ruled out ${scan.disallowed}.` : "";
  const bound = scan.bound ? ` ${scan.bound}` : "";
  const dead = scan.dead_links > 0 ? ` ${plural(scan.dead_links, "link")} led nowhere.` : "";
  return `${opening} ${plural(scan.checked - scan.dead_links, "page")}: ${outcome}.${failed}${dead}${disallowed}${bound}`;
}
