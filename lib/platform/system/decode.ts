import { isUtf8 } from "node:buffer";
import { Refusal } from "@/lib/model/errors";

type Utf16 = "utf-16le" | "utf-16be";

const ADVICE = "Save it as UTF-8.";

/** Text as editors and shells save it: UTF-8 or UTF-16, with or without a BOM. Line endings stay as they are. */
export function decodeText(bytes: Buffer, source: string): string {
  const start = bytes.toString("hex", 0, 4);
  if (start === "fffe0000" || start === "0000feff") throw refuse(`${source} is in UTF-32. ${ADVICE}`);
  if (start.startsWith("fffe") || start.startsWith("feff")) {
    const text = tryDecode(bytes, start.startsWith("fffe") ? "utf-16le" : "utf-16be");
    if (text === null) throw refuse(`${source} starts as UTF-16, but is cut off or damaged. ${ADVICE}`);
    return text;
  }
  const unmarked = unmarkedUtf16(bytes);
  if (unmarked !== null) return unmarked;
  if (bytes.includes(0)) throw refuse(`${source} holds NUL bytes, so it is not text. A binary file can be attached.`);
  const text = tryDecode(bytes, "utf-8");
  if (text !== null) return text;
  const line =
    bytes
      .toString("latin1")
      .split("\n")
      .findIndex((raw) => !isUtf8(Buffer.from(raw, "latin1"))) + 1;
  throw refuse(
    `${source} is not UTF-8 at line ${line}: it may be in an older encoding, such as Windows-1252. ${ADVICE}`,
  );
}

/** For a model, which reads past a few wrong characters, so that a file in an older encoding is still of use. */
export function decodeLeniently(bytes: Buffer): string {
  try {
    return decodeText(bytes, "The file");
  } catch {
    return bytes.toString();
  }
}

function unmarkedUtf16(bytes: Buffer): string | null {
  // The high bytes of most alphabets are control codes, which no other text has at every second byte.
  const byAlphabet = byteOrder(bytes, (unit) => unit < 0x700, bytes.length / 8);
  // Chinese and Japanese have no such bytes, but their line ends give the order away.
  const encoding = byAlphabet ?? (isUtf8(bytes) ? null : byteOrder(bytes, (unit) => unit === 0x0a, 1));
  const text = encoding && tryDecode(bytes, encoding);
  return text?.includes("\0") ? null : text;
}

/** The order in which at least `minimum` code units are telling, and clearly more than in the other. */
function byteOrder(bytes: Buffer, isTelling: (unit: number) => boolean, minimum: number): Utf16 | null {
  let little = 0;
  let big = 0;
  for (let index = 0; index + 1 < bytes.length; index += 2) {
    little += Number(isTelling(bytes.readUInt16LE(index)));
    big += Number(isTelling(bytes.readUInt16BE(index)));
  }
  if (Math.max(little, big) < minimum || Math.max(little, big) <= 3 * Math.min(little, big)) return null;
  return little > big ? "utf-16le" : "utf-16be";
}

function tryDecode(bytes: Buffer, encoding: Utf16 | "utf-8"): string | null {
  try {
    return new TextDecoder(encoding, { fatal: true }).decode(bytes);
  } catch {
    return null;
  }
}

function refuse(message: string): Refusal {
  return new Refusal("invalid", message);
}
