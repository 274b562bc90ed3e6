import { getBOMEncoding, legacyHookDecode, normalizeEncoding } from "@exodus/bytes/encoding.js";
import { chardet } from "jschardet";
import { Refusal } from "@/lib/model/errors";
import { MOST_PREVIEW_BYTES } from "@/lib/model/previews";

/** With a second Latin code page among them, one short Western table in six is taken for that. */
const CANDIDATES = [
  ...["ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"],
  ...["windows-1252", "windows-1251", "shift_jis_2004", "gb18030", "euc-kr"],
];

/** The detector's names that the Encoding Standard spells otherwise. */
const LABELS: Record<string, string> = { ascii: "utf-8", "utf-16-le": "utf-16le", "utf-16-be": "utf-16be" };

/** Only for showing: a reader is told the encoding and can choose another, so a guess is safe here as it is not in `decodeText`. */
export function previewText(bytes: Uint8Array, chosen?: string): { text: string; encoding: string } {
  const name = chosen ?? chardet.detect(bytes, { includeEncodings: CANDIDATES, maxBytes: MOST_PREVIEW_BYTES }).encoding;
  const encoding = getBOMEncoding(bytes) ?? normalizeEncoding(LABELS[name ?? ""] ?? name ?? "") ?? "utf-8";
  const text = legacyHookDecode(bytes, encoding);
  if (text.includes("\0")) throw new Refusal("invalid", "It is neither text nor an image. Download it.");
  return { text: text.replace(/\r\n?/g, "\n"), encoding };
}
