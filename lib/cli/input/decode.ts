import { isUtf8 } from "node:buffer";
import { usageError } from "../options";

type Utf16 = "utf-16le" | "utf-16be";

const ADVICE = "Save it as UTF-8.";

/** Text as editors and shells save it: UTF-8 or UTF-16, with or without a BOM. Line endings stay as they are. */
export function decodeText(bytes: Buffer, source: string): string {
  const start = bytes.toString("hex", 0, 4);
  if (start === "fffe0000" || start === "0000feff") throw usageError(`${source} is in UTF-32. ${ADVICE}`);
  if (start.startsWith("fffe") || start.startsWith("feff")) {
    const text = tryDecode(bytes, start.startsWith("fffe") ? "utf-16le" : "utf-16be");
    if (text === null) throw usageError(`${source} starts as UTF-16, but is cut off or damaged. ${ADVICE}`);
    return text;
  }
  const unmarked = unmarkedUtf16(bytes);
  if (unmarked !== null) return unmarked;
  if (bytes.includes(0))
    throw usageError(`${source} holds NUL bytes, so it is not text. A binary file can be attached.`);
  const text = tryDecode(bytes, "utf-8");
  if (text !== null) return text;
  const line =
    bytes
      .toString("latin1")
      .split("\n")
      .findIndex((raw) => !isUtf8(Buffer.from(raw, "latin1"))) + 1;
  throw usageError(
    `${source} is not UTF-8 at line ${line}: it may be in an older encoding, such as Windows-1252. ${ADVICE}`,
  );
}

/** In UTF-16, the high bytes of spaces and of most alphabets are control codes, which no other text has in step. */
function unmarkedUtf16(bytes: Buffer): string | null {
  let even = 0;
  let odd = 0;
  for (let index = 0; index + 1 < bytes.length; index += 2) {
    even += Number(bytes.readUInt8(index) < 7);
    odd += Number(bytes.readUInt8(index + 1) < 7);
  }
  const high = Math.max(even, odd);
  if (high <= 3 * Math.min(even, odd)) return null;
  // A few stray control codes do not make UTF-16 of other text.
  if (high < bytes.length / 8 && (isUtf8(bytes) || !hasUtf16LineEnd(bytes))) return null;
  const text = tryDecode(bytes, odd > even ? "utf-16le" : "utf-16be");
  return text === null || text.includes("\0") ? null : text;
}

function hasUtf16LineEnd(bytes: Buffer): boolean {
  return bytes.includes("0a00", 0, "hex") || bytes.includes("000a", 0, "hex");
}

function tryDecode(bytes: Buffer, encoding: Utf16 | "utf-8"): string | null {
  try {
    return new TextDecoder(encoding, { fatal: true }).decode(bytes);
  } catch {
    return null;
  }
}
