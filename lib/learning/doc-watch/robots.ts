import robotsParser from "robots-parser";
import { decodeLossily } from "@/lib/model/decode";
import { Refusal } from "@/lib/model/errors";
import type { Download } from "./download";

const AGENT = "muster";
const MAX_BYTES = 1024 * 1024;

export interface Robots {
  allows(url: URL): boolean;
  delaySeconds: number;
  sitemaps: string[];
}

/** As RFC 9309 has it: a missing file allows everything, and one that cannot be reached allows nothing. */
export async function readRobots(get: Download, origin: string): Promise<Robots> {
  const address = `${origin}/robots.txt`;
  // Its rules count even if one of its comments is in another encoding.
  const options = { maxBytes: MAX_BYTES, decode: decodeLossily };
  const { status, text } = await get(address, options).catch((error: unknown) => {
    const unreadable = error instanceof Refusal && (error.code === "invalid" || error.code === "too_large");
    throw unreadable ? new Refusal(error.code, `${address} could not be read. ${error.message}`) : error;
  });
  if (status >= 500 || status === 429) {
    throw new Refusal("unavailable", `${address} answered ${status}, so it is unknown what may be read. Try later.`);
  }
  const rules = robotsParser(address, text ?? "");
  return {
    allows: (url) => rules.isAllowed(url.href, AGENT) !== false,
    delaySeconds: Math.max(0, rules.getCrawlDelay(AGENT) ?? 0),
    sitemaps: rules.getSitemaps(),
  };
}
