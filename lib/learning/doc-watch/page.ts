import { DOC_LIMITS } from "@/lib/model/doc-watch";
import { isRefusal, Refusal } from "@/lib/model/errors";
import type { Download } from "./download";
import { type PageText, readHtml, readPlain } from "./main-text";
import type { Robots } from "./robots";
import { isUnder, keyOf, normalise } from "./urls";

const HTML = ["text/html", "application/xhtml+xml", ""];
const PLAIN = ["text/plain", "text/markdown", "text/x-markdown"];

export type Reading =
  | ({ outcome: "read" } & PageText & { url: URL })
  | { outcome: "moved"; to: URL }
  | { outcome: "gone" | "asset" | "failed"; message: string };

class Moved extends Refusal {
  constructor(readonly to: URL) {
    super("conflict", `It redirects to ${to.href}.`);
  }
}

/** Follows a redirect only to another spelling of the same page. Any other is the crawl's to judge. */
export async function readPage(get: Download, asked: URL, prefix: string, robots: Robots): Promise<Reading> {
  try {
    const { url, status, type, text } = await get(asked.href, {
      maxBytes: DOC_LIMITS.pageBytes,
      wants: (given) => HTML.includes(given) || PLAIN.includes(given),
      beforeRedirect(target) {
        const to = normalise(target.href) ?? target;
        if (keyOf(to) !== keyOf(asked) || !isUnder(to, prefix) || !robots.allows(to)) throw new Moved(to);
      },
    });
    const answered = `It answered ${status}.`;
    if (status === 404 || status === 410) return { outcome: "gone", message: answered };
    if (status !== 200) return { outcome: "failed", message: answered };
    if (text === null) return { outcome: "asset", message: `It is ${type}, not a page.` };
    const page = PLAIN.includes(type) ? readPlain(text) : await readHtml(text, url.href);
    if (page.forward && keyOf(page.forward) !== keyOf(asked)) return { outcome: "moved", to: page.forward };
    return { outcome: "read", ...page, url: normalise(url.href) ?? asked };
  } catch (error) {
    if (error instanceof Moved) return { outcome: "moved", to: error.to };
    if (error instanceof RangeError) return { outcome: "failed", message: "Its markup is nested too deeply." };
    if (isRefusal(error)) return { outcome: "failed", message: error.message };
    throw error;
  }
}
