import { Parser } from "htmlparser2";
import { Refusal } from "@/lib/model/errors";
import { clip } from "@/lib/model/format";
import { feed } from "./feed";

export interface SitemapFile {
  /** Its entries are further sitemaps. */
  index: boolean;
  entries: string[];
  /** Why the entries may not be all. */
  flaw?: string;
}

export function isWebPage(text: string): boolean {
  return /<(!doctype html|html|head|body)[\s>]/i.test(text.slice(0, 1000));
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
  return { index: false, entries: lines.filter(isUrl), flaw };
}

async function parseXml(text: string): Promise<SitemapFile> {
  const path: string[] = [];
  const entries: string[] = [];
  let root = "";
  let closed = false;
  let location = "";
  // By depth, because an image's <image:loc> lies one deeper.
  const inLocation = (): boolean => path.length === 3 && path[2] === "loc";
  const parser = new Parser(
    {
      onopentagname(name) {
        path.push(name.replace(/^.*:/, "").toLowerCase());
        root ||= path[0] ?? "";
        location = "";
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
  if (root !== "urlset" && root !== "sitemapindex") {
    throw new Refusal("invalid", `It is not a sitemap: its root is <${clip(root, 40)}>, not <urlset>.`);
  }
  return { index: root === "sitemapindex", entries, flaw: closed ? undefined : `The sitemap ends before </${root}>.` };
}
