import { setImmediate as nextTurn } from "node:timers/promises";
import type { Parser } from "htmlparser2";

const SLICE_CHARACTERS = 32_768;

/** Parses in slices, because the same process renews leases and answers requests. */
export async function feed(parser: Parser, text: string): Promise<void> {
  for (let start = 0; start < text.length; start += SLICE_CHARACTERS) {
    parser.write(text.slice(start, start + SLICE_CHARACTERS));
    await nextTurn();
  }
  parser.end();
}
