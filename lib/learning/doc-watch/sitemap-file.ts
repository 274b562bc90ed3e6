import { Parser } from "htmlparser2";
import { Refusal } from "@/lib/model/errors";
import { clip } from "@/lib/model/format";
import { feed } from "./feed";

export interface SitemapFile {
  /** An index lists further sitemaps, and a feed only the latest pages. */
  kind: "pages" | "index" | "feed";
  entries: string[];
  /** Why the entries may not be all. */
  flaw?: string;
}

/** By its root: what a file lists, and the path to each address. An image's <image:loc> lies one deeper. */
const FORMATS = new Map<string, [kind: SitemapFile["kind"], path: string]>([
  ["urlset", ["pages", "url loc"]],
  ["sitemapindex", ["index", "sitemap loc"]],
  ["rss", ["feed", "channel item link"]],
  ["rdf", ["feed", "item link"]],
  ["feed", ["feed", "entry link"]],
]);

export function isWebPage(text: string): boolean {
  // A feed may quote a whole page.
  const [, first = ""] = /<(!doctype html|html|head|body|rss|feed|rdf:rdf)[\s>]/i.exec(text.slice(0, 1000)) ?? [];
  return /^[!hb]/i.test(first);
}

export async function parseSitemap(text: string): Promise<SitemapFile> {
  if (text.trim() === "") throw new Refusal("invalid", "The sitemap is empty.");
  if (isWebPage(text)) throw new Refusal("invalid", "It is a web page, not a sitemap.");
  return /<[?\w]/.test(text.slice(0, 1000)) ? parseXml(text) : parseLines(text);
}

function parseLines(text: string): SitemapFile {
  const lines = text.split(/\r\n?|\n/).map((line) => line.trim());
  const isUrl = (line: string): boolean => /^https?:\/\//i.test(line);
  const stray = lines.findIndex((line) => line !== "" && !line.startsWith("#") && !isUrl(line));
  const flaw = stray === -1 ? undefined : `Line ${stray + 1} of the sitemap is no URL: ${clip(lines[stray] ?? "", 80)}`;
  return { kind: "pages", entries: lines.filter(isUrl), flaw };
}

async function parseXml(text: string): Promise<SitemapFile> {
  const path: string[] = [];
  const entries: string[] = [];
  let root = "";
  let closed = false;
  let location = "";
  const inLocation = (): boolean => path.length <= 4 && path.slice(1).join(" ") === FORMATS.get(root)?.[1];
  const parser = new Parser(
    {
      onopentag(name, { href, rel = "alternate" }) {
        path.push(name.replace(/^.*:/, "").toLowerCase());
        root ||= path[0] ?? "";
        location = "";
        if (href && rel === "alternate" && inLocation()) entries.push(href.trim());
      },
      ontext(piece) {
        if (inLocation()) location += piece;
      },
      onclosetag(_name, implied) {
        if (inLocation() && !implied && location.trim()) entries.push(location.trim());
        path.pop();
        if (path.length === 0) closed = !implied || (/\/>\s*$/.test(text.slice(-100)) && entries.length === 0);
      },
    },
    { xmlMode: true },
  );
  await feed(parser, text);
  const [kind] = FORMATS.get(root) ?? [];
  if (!kind) throw new Refusal("invalid", `It is no sitemap or feed: its root is <${clip(root, 40)}>, not <urlset>.`);
  return { kind, entries, flaw: closed ? undefined : `The sitemap ends before </${root}>.` };
}
