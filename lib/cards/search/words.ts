import { type Phrase, TOKEN_CHARACTERS } from "@/lib/platform/db";

/** Scripts whose words have no spaces between them, or have particles attached, and so are found anywhere. */
const UNSPACED = ["Han", "Hiragana", "Katakana", "Hangul", "Thai", "Lao", "Khmer", "Myanmar"]
  .map((script) => `\\p{sc=${script}}`)
  .join("")
  .concat("ーｰﾞﾟ");
const WORD = new RegExp(
  `(\\b[tT]_[0-9a-fA-F]{1,8}\\b)|([${UNSPACED}]+)|[\\p{L}\\p{N}](?<![${UNSPACED}])(?:(?![${UNSPACED}])[\\p{L}\\p{N}\\p{M}]){0,255}`,
  "gu",
);
/** Latin, Greek and Cyrillic accents, Hebrew and Arabic vowel points, and whatever else is no part of a word. */
const IGNORED = /[\u0300-\u036f]|[\u0591-\u05c7]|[\u064b-\u065f]|\u0640|[^\p{L}\p{N}\p{M}]/gu;
const PLAIN: Record<string, string> = { ß: "ss", æ: "ae", œ: "oe", ø: "o", ł: "l", đ: "d", ı: "i", ς: "σ" };

// No word holds these marks, so no text can pass for an id or for the rest of a long word.
const ID_MARK = "¤";
const GOES_ON = "·";

export interface Word {
  /** Without case or accents. */
  folded: string;
  unspaced: boolean;
  written: string;
  at: number;
}

/** `text` must be in NFC. */
export function* wordsIn(text: string): Generator<Word> {
  for (const { 0: written, 1: id, 2: unspaced, index: at } of text.matchAll(WORD)) {
    const folded = id ? ID_MARK + id.slice(2).toLowerCase() : fold(written);
    if (folded) yield { folded, unspaced: unspaced !== undefined, written, at };
  }
}

function fold(word: string): string {
  if (/^\w+$/.test(word)) return word.toLowerCase();
  const bare = word.normalize("NFKD").toLowerCase().replace(IGNORED, "");
  return bare.replace(/[ßæœøłđıς]/g, (letter) => PLAIN[letter] ?? letter).normalize("NFC");
}

export function distinctWords(text: string): Word[] {
  const words = new Map<string, Word>();
  for (const word of wordsIn(text.normalize("NFC"))) words.set(word.folded, word);
  return [...words.values()];
}

export function answers(word: Word, term: Word): boolean {
  return term.unspaced ? word.folded.includes(term.folded) : word.folded.startsWith(term.folded);
}

/** Unspaced text becomes overlapping pairs. A long word is cut into pieces, so that every prefix has an index. */
export function tokensOf({ folded, unspaced }: Word): string[] {
  if (!unspaced && folded.length <= TOKEN_CHARACTERS) return [folded];
  const letters = [...folded];
  if (unspaced) return letters.map((letter, index) => letter + (letters[index + 1] ?? ""));
  const tokens = [letters.slice(0, TOKEN_CHARACTERS).join("")];
  for (let at = TOKEN_CHARACTERS; at < letters.length; at += TOKEN_CHARACTERS - 1) {
    tokens.push(GOES_ON + letters.slice(at, at + TOKEN_CHARACTERS - 1).join(""));
  }
  return tokens;
}

/** Matches in the index just what `answers` matches in text. */
export function phraseOf(term: Word): Phrase {
  const tokens = tokensOf(term);
  return term.unspaced && tokens.length > 1 ? { tokens: tokens.slice(0, -1) } : { tokens, open: true };
}
