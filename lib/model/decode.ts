import { getBOMEncoding, legacyHookDecode, TextDecoder } from "@exodus/bytes/encoding-lite.js";
import { Refusal } from "./errors";

/** UTF-16 that is read as UTF-8 has NULs, or in alphabets such as Cyrillic a low control code for each letter. */
// biome-ignore lint/suspicious/noControlCharactersInRegex: they are what it looks for.
const BINARY = /\0|^.?[\x01-\x06]/s;

interface Decoding {
  /** What the sender declared, as a web page does. A byte order mark overrules it. */
  encoding?: string;
  /** The bytes are only the start of a file, and may end inside a character. */
  partial?: boolean;
}

/**
 * Reads UTF-8, or UTF-16 with a byte order mark. The mark is dropped, and line endings stay as they are.
 * Anything else is refused, since a guessed encoding is sometimes wrong and nobody would notice.
 */
export function decodeText(bytes: Uint8Array, source: string, { encoding = "utf-8", partial }: Decoding = {}): string {
  const used = getBOMEncoding(bytes) ?? encoding;
  let text: string;
  try {
    text = new TextDecoder(used, { fatal: true }).decode(bytes, { stream: partial });
  } catch {
    throw refusal(source, legacyHookDecode(bytes, used), used.toUpperCase());
  }
  if (BINARY.test(text)) throw refusal(source, text, used.toUpperCase());
  return text;
}

/** Puts U+FFFD for each bad byte. It is for a diff, whose files may differ in encoding, and for finding ASCII words. */
export function decodeLossily(bytes: Uint8Array): string {
  return legacyHookDecode(bytes);
}

function refusal(source: string, lossy: string, encoding: string): Refusal {
  const line = lossy.split(/\r\n?|\n/).findIndex((one) => one.includes("\uFFFD")) + 1;
  const cause = BINARY.test(lossy)
    ? "holds NUL bytes or control codes: it is binary, UTF-32, or UTF-16 without a byte order mark"
    : encoding.startsWith("UTF-16")
      ? "starts as UTF-16, but is cut off or damaged"
      : `is not ${encoding} at line ${line}: it may be in another encoding, such as Windows-1252`;
  return new Refusal("invalid", `${source} ${cause}. Save it as UTF-8 text.`);
}
