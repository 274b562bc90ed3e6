import { Refusal } from "@/lib/model/errors";

const MAX_URL_CHARACTERS = 2000;
const TRACKING = /^(utm_.*|fbclid|gclid|msclkid|mc_[ce]id|_ga|_gl|ref|highlight|phpsessid|jsessionid)$/i;
const INDEX = /\/index\.(html?|php)$/i;
const FILE = /\.(x?html?|php|aspx?|jsp|md|txt|xml|rss|atom|gz)$/i;
const ASSET =
  /\.(png|jpe?g|gif|svg|ico|webp|avif|bmp|css|m?js|map|json|xml|rss|atom|wasm|woff2?|[ot]tf|eot|pdf|epub|zip|tar|t?gz|bz2|xz|zst|7z|whl|jar|deb|rpm|dmg|exe|msi|mp[34]|webm|mov|ogg|wav|docx?|xlsx?|pptx?|od[gpst]|csv|inv)$/i;
/** Sphinx's copy of each page, and the pages that it generates from the rest. */
const GENERATED = /\/(_sources\/|_static\/|genindex[^/]*$)/;
const SITEMAP = /(\.xml|\.rss|\.atom|sitemap[^/]*\.txt)(\.gz)?$/i;

/** Null unless it is a web address. What is left names the same page, and is fit to fetch. */
export function normalise(text: string, base?: string): URL | null {
  if (!URL.canParse(text, base)) return null;
  const url = new URL(text, base);
  if (!/^https?:$/.test(url.protocol) || url.href.length > MAX_URL_CHARACTERS) return null;
  url.hash = url.username = url.password = "";
  url.pathname = url.pathname.replace(/\/{2,}/g, "/").replace(/%[\da-f]{2}/gi, (code) => {
    const character = String.fromCharCode(Number.parseInt(code.slice(1), 16));
    return /[\w.~-]/.test(character) ? character : code.toUpperCase();
  });
  const parameters = url.search.slice(1).split("&");
  url.search = parameters
    .filter((pair) => pair !== "" && !TRACKING.test(pair.split("=")[0] ?? ""))
    .sort()
    .join("&");
  return url;
}

/** `/guide`, `/guide/` and `/guide/index.html` are one page, though a server may answer for only one of them. */
export function keyOf(url: URL): string {
  return url.origin + url.pathname.replace(INDEX, "").replace(/\/$/, "") + url.search;
}

export function isUnder(url: URL, prefix: string): boolean {
  return `${url.origin}${url.pathname}/`.startsWith(prefix);
}

export function isAsset({ pathname }: URL): boolean {
  return ASSET.test(pathname) || GENERATED.test(pathname);
}

export function isSitemap(url: URL): boolean {
  return SITEMAP.test(url.pathname);
}

/** Ends in a slash, so that /docs does not take in /docs-old. */
export function prefixOf({ origin, pathname }: URL): string {
  return origin + (FILE.test(pathname) ? pathname.replace(/[^/]*$/, "") : pathname.replace(/\/?$/, "/"));
}

export function requireUrl(text: string, field: string, base?: string): URL {
  const url = normalise(text, base);
  if (!url) throw new Refusal("invalid", `${field} must start with http:// or https://.`, { field });
  const { username, password } = new URL(text, base);
  if (username || password) throw new Refusal("invalid", `${field} must not hold a user or a password.`, { field });
  return url;
}
