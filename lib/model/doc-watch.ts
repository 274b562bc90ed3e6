import { plural } from "./format";
import type { ScanView } from "./views/doc-watch";

export const DOC_LIMITS = {
  pages: 1000,
  mostPages: 10_000,
  seconds: 900,
  mostSeconds: 6 * 3600,
  pageBytes: 5 * 1024 * 1024,
  /** This limit comes from the sitemap protocol. */
  sitemapBytes: 50 * 1024 * 1024,
  sitemaps: 100,
  fetchSeconds: 30,
  /** The most cards that one decision may cover. */
  decided: 500,
} as const;

/** No credential has this key, so nobody can make a card that passes for one from the documentation watch. */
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

/** Starts the `bound` of a scan that found a single page. */
export const ONE_PAGE = "No other page was found";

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
