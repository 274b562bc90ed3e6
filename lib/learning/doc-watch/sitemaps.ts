import { setImmediate as nextTurn } from "node:timers/promises";
import { DOC_LIMITS } from "@/lib/model/doc-watch";
import { isRefusal, Refusal } from "@/lib/model/errors";
import type { Download } from "./download";
import type { Robots } from "./robots";
import { isWebPage, parseSitemap } from "./sitemap-file";
import { isAsset, isSitemap, isUnder, keyOf, normalise } from "./urls";

const USUAL_NAMES = ["sitemap.xml", "sitemap_index.xml", "sitemap-index.xml", "sitemap.xml.gz", "sitemap.txt"];
const MAX_ENTRIES = 5 * DOC_LIMITS.mostPages;

interface Search {
  get: Download;
  robots: Robots;
  start: URL;
  prefix: string;
  report(url: string, message: string): void;
}

/** The pages that a site's sitemaps name under the prefix. */
export class Listing {
  readonly pages = new Map<string, URL>();
  /** False if any sitemap failed or was a feed, so that a page's absence proves nothing. */
  whole = true;
  private readonly tried = new Set<string>();

  private constructor(private readonly search: Search) {}

  static async read(search: Search): Promise<Listing> {
    const { start, prefix, robots } = search;
    const listing = new Listing(search);
    for (const named of isSitemap(start) ? [start.href] : robots.sitemaps) await listing.follow(named, start.origin);
    if (isSitemap(start)) return listing;
    // A host's sitemap may name only the front page of a site that has one of its own.
    if (robots.allows(new URL("sitemap.xml", prefix))) await listing.follow("sitemap.xml", prefix, true);
    for (const folder of [prefix, `${start.origin}/`]) {
      for (const name of USUAL_NAMES) {
        if (listing.pages.size > 0) return listing;
        if (robots.allows(new URL(name, folder))) await listing.follow(name, folder, true);
      }
    }
    return listing;
  }

  private async follow(address: string, base: string, guessed = false): Promise<void> {
    const url = normalise(address, base);
    if (!url) return this.fail(address, "The sitemap's address is not an http or https URL.");
    if (this.tried.has(url.href) || this.tried.size > DOC_LIMITS.sitemaps) return;
    this.tried.add(url.href);
    if (this.tried.size > DOC_LIMITS.sitemaps) {
      return this.fail(url.href, `It and any after it are over the limit of ${DOC_LIMITS.sitemaps} sitemaps.`);
    }
    try {
      const { status, text } = await this.search.get(url.href, { maxBytes: DOC_LIMITS.sitemapBytes });
      // Many sites answer any address with their front page.
      if (guessed && (text === null ? status < 500 && status !== 429 : isWebPage(text))) return;
      if (text === null) throw new Refusal("unavailable", `The sitemap answered ${status}.`);
      const { kind, entries, flaw } = await parseSitemap(text);
      if (flaw) this.fail(url.href, flaw);
      if (kind === "feed") this.whole = false;
      if (kind === "index") for (const entry of entries) await this.follow(entry, url.href);
      else await this.take(entries, url, kind === "pages");
    } catch (error) {
      if (!isRefusal(error)) throw error;
      this.fail(url.href, error.message);
    }
  }

  private async take(entries: string[], sitemap: URL, mayHaveMoved: boolean): Promise<void> {
    const { prefix } = this.search;
    const { origin } = sitemap;
    // A generator writes the address in its settings, which may be a placeholder, or not where this copy is served.
    const isCopy =
      mayHaveMoved && prefix.startsWith(`${origin}/`) && !entries.some((entry) => entry.startsWith(origin));
    for (const [place, entry] of entries.entries()) {
      if (place % 1000 === 999) await nextTurn();
      // With no site_url, MkDocs used to write Python's word for nothing.
      if (entry === "None") continue;
      const page = normalise(isCopy ? entry.replace(/^https?:\/\/[^/]*/i, origin) : entry, sitemap.href);
      if (!page || !isUnder(page, prefix) || isAsset(page)) continue;
      if (this.pages.size >= MAX_ENTRIES) throw new Refusal("too_large", `Sitemaps name over ${MAX_ENTRIES} pages.`);
      this.pages.set(keyOf(page), page);
    }
  }

  private fail(url: string, message: string): void {
    this.whole = false;
    this.search.report(url, message);
  }
}
