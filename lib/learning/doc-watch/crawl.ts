import { ONE_PAGE } from "@/lib/model/doc-watch";
import { Refusal } from "@/lib/model/errors";
import { clip, plural } from "@/lib/model/format";
import type { ScanProgress } from "@/lib/model/views/doc-watch";
import type { Download } from "./download";
import { type Reading, readPage } from "./page";
import type { Robots } from "./robots";
import { Listing } from "./sitemaps";
import type { Snapshots } from "./snapshots";
import type { Site } from "./store";
import { isAsset, isSitemap, isUnder, keyOf } from "./urls";

const AT_ONCE = 4;
const MAX_PROBLEMS = 100;

interface Setting {
  site: Site;
  get: Download;
  robots: Robots;
  snapshots: Snapshots;
  progress: ScanProgress;
  /** Where the last scan ran out of time. */
  resumeAt: string | undefined;
}

/**
 * One pass over a site, through its sitemaps and its links, since either may leave pages out.
 * Known pages are never crowded out, so a site with too many is cut at the same place each time.
 * A pass begins where the last one ran out of time, so that every page has its turn.
 */
export class Crawl {
  private queue: URL[] = [];
  private readonly seen = new Set<string>();
  private readonly start: URL;
  private listing: Listing | undefined;
  private answered = 0;
  /** Listed pages that were never there. They are failures unless the sitemap has every address wrong. */
  private readonly missing: [url: string, message: string][] = [];
  private listedAnswered = false;

  constructor(private readonly setting: Setting) {
    this.start = new URL(setting.site.url);
  }

  async run(): Promise<void> {
    const { site, get, robots, snapshots, progress, resumeAt } = this.setting;
    const known = [...snapshots.known.values()];
    const listing = await Listing.read({ get, robots, start: this.start, prefix: site.prefix, report: this.report });
    this.listing = listing;
    progress.source = listing.pages.size === 0 ? "links" : "sitemap";
    const keys = [...snapshots.known.keys()];
    const first = resumeAt === undefined ? 0 : keys.includes(resumeAt) ? keys.indexOf(resumeAt) : keys.length;
    for (const { url } of known.slice(0, first)) this.add(new URL(url));
    const readLastTime = this.queue.splice(0);
    for (const { url } of known.slice(first)) this.add(new URL(url));
    const knownCount = this.queue.length;
    for (const url of listing.pages.values()) this.add(url);
    // Pages that only links led to must not crowd out what the sitemap lists.
    const listedCount = keys.filter((key) => listing.pages.has(key)).length;
    const room = Math.min(site.maxPages - listedCount, 2 * site.maxPages - keys.length);
    const owedCount = Math.min(this.queue.length, knownCount + Math.max(0, room));
    if (!isSitemap(this.start)) this.add(this.start);
    else if (listing.pages.size > 0 || progress.failed === 0) this.add(new URL(site.prefix));

    try {
      await this.readQueue(owedCount);
      this.queue = readLastTime;
      await this.readQueue(readLastTime.length);
    } finally {
      this.reportMissing();
    }
    progress.stopped_at = undefined;
    if (this.answered === 0) throw new Refusal("unavailable", `No page could be read. ${this.whyNone()}`);
    if (snapshots.known.size === 1) {
      const causes = "Links that scripts make are not seen, and pages beside it need a shorter prefix.";
      progress.bound ??= `${ONE_PAGE} under ${site.prefix}. ${causes}`;
    }
  }

  /** With its default settings, sphinx-sitemap puts a language into every address, whether the site has one or not. */
  private reportMissing(): void {
    const { progress } = this.setting;
    const isAstray = !this.listedAnswered && this.answered > 1 && this.missing.length > 1;
    if (!isAstray) for (const [url, message] of this.missing) this.report(url, message);
    else Object.assign(progress, { source: "links", dead_links: progress.dead_links + this.missing.length });
  }

  /** The queue starts with `owedCount` pages that the limit on pages never stops. */
  private async readQueue(owedCount: number): Promise<void> {
    const { site, get, robots, snapshots, progress } = this.setting;
    for (let next = 0; next < this.queue.length; ) {
      const room = Math.max(owedCount - next, site.maxPages - snapshots.known.size);
      if (room <= 0) {
        progress.bound = `The limit of ${plural(site.maxPages, "page")} left ${this.queue.length - next} unread.`;
        break;
      }
      const batch = this.queue.slice(next, next + Math.min(room, robots.delaySeconds > 0 ? 1 : AT_ONCE));
      progress.stopped_at = batch[0] && keyOf(batch[0]);
      next += batch.length;
      const readings = await Promise.all(
        batch.map(async (url) => [url, await readPage(get, url, site.prefix, robots)] as const),
      );
      for (const [url, reading] of readings) await this.take(url, reading);
    }
  }

  private add(url: URL): void {
    const { site, robots, progress, snapshots } = this.setting;
    const key = keyOf(url);
    if (this.seen.has(key) || !isUnder(url, site.prefix) || (isAsset(url) && url !== this.start)) return;
    // Room for dead links, and an end to a site that makes up links for ever.
    if (this.seen.size >= 5 * site.maxPages + 1000 && !snapshots.known.has(key)) {
      progress.bound ??= `Addresses after the first ${this.seen.size} were left out.`;
      return;
    }
    this.seen.add(key);
    const isAllowed = robots.allows(url);
    progress[isAllowed ? "found" : "disallowed"] += 1;
    if (isAllowed) this.queue.push(url);
  }

  private async take(url: URL, reading: Reading): Promise<void> {
    const { site, snapshots, progress } = this.setting;
    const key = keyOf(url);
    const known = snapshots.known.get(key);
    const listed = this.listing?.pages.has(key) ?? false;
    const matters = known !== undefined || listed || (key === keyOf(this.start) && progress.source === "links");
    progress.checked += 1;
    if (reading.outcome === "read") {
      if (!matters && progress.source === "sitemap" && snapshots.repeatsOneAbove(key, reading.text)) {
        progress.checked -= 1;
        progress.found -= 1;
        return;
      }
      for (const link of reading.links) this.add(link);
      if (reading.text === "") return this.report(url.href, "It has no text. Scripts are not run.");
      this.answered += 1;
      this.listedAnswered ||= listed;
      return snapshots.save(key, { ...reading, listed });
    }
    const delisted = known?.listed && !listed && progress.source === "sitemap" && this.listing?.whole;
    if (reading.outcome === "moved") this.add(reading.to);
    if (known && (reading.outcome === "gone" || (reading.outcome === "moved" && delisted))) {
      this.answered += 1;
      return snapshots.remove(key);
    }
    // A site that has a sitemap need have no landing page.
    const isGuess = !matters && (key === keyOf(this.start) || key === keyOf(new URL(site.prefix)));
    if (isGuess && reading.outcome !== "moved" && progress.source === "sitemap") {
      progress.checked -= 1;
      progress.found -= 1;
    } else if (reading.outcome === "gone" && listed) this.missing.push([url.href, reading.message]);
    else if (reading.outcome === "gone" && !matters) progress.dead_links += 1;
    else if (reading.outcome !== "moved") {
      if (reading.outcome !== "asset" || matters) this.report(url.href, reading.message);
    } else if (!isUnder(reading.to, site.prefix)) {
      if (matters) this.report(url.href, `It redirects to ${reading.to.href}, which is outside ${site.prefix}.`);
    } else if (known) this.report(url.href, `It now redirects to ${reading.to.href}.`);
  }

  private readonly report = (url: string, message: string): void => {
    const { progress } = this.setting;
    progress.failed += 1;
    if (progress.failed <= MAX_PROBLEMS) progress.problems.push({ url: clip(url, 500), message: clip(message, 500) });
  };

  private whyNone(): string {
    const { progress, site } = this.setting;
    const last = progress.problems.at(-1);
    if (last) return `${last.url}: ${last.message}`;
    return progress.disallowed > 0 ? "The site's robots.txt forbids it." : `None was found under ${site.prefix}.`;
  }
}
