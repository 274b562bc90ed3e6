import type { MarkedText, SearchHit } from "@/lib/model/views/search";
import type { Passage } from "./documents";
import { answers, type Word, wordsIn } from "./words";

const LEAD_CHARACTERS = 40;
const SNIPPET_CHARACTERS = 180;

type Range = [start: number, end: number];

function* rangesOf(text: string, terms: Word[]): Generator<Range> {
  for (const word of wordsIn(text)) {
    const ranges = terms.filter((term) => answers(word, term)).map((term) => rangeOf(word, term));
    yield* ranges.sort((a, b) => a[0] - b[0]);
  }
}

function rangeOf({ written, at }: Word, term: Word): Range {
  const inside = term.unspaced ? written.indexOf(term.folded) : -1;
  return inside < 0 ? [at, at + written.length] : [at + inside, at + inside + term.folded.length];
}

export function mark(written: string, terms: Word[]): MarkedText {
  const text = written.normalize("NFC");
  const parts: MarkedText = [];
  let done = 0;
  for (const [start, end] of rangesOf(text, terms)) {
    if (start > done) parts.push({ text: text.slice(done, start), match: false });
    if (end > done) parts.push({ text: text.slice(Math.max(start, done), end), match: true });
    done = Math.max(done, end);
  }
  return done < text.length ? [...parts, { text: text.slice(done), match: false }] : parts;
}

/** One line around the first match. */
export function snippetOf(passages: Passage[], terms: Word[]): SearchHit["snippet"] {
  for (const passage of passages) {
    const text = passage.text.normalize("NFC");
    const [first] = rangesOf(text, terms);
    if (!first) continue;
    const start = Math.max(0, first[0] - LEAD_CHARACTERS);
    const end = start + SNIPPET_CHARACTERS;
    const lead = start > 0 ? `…${text.slice(start, first[0]).replace(/^\S*\s/, "")}` : text.slice(0, first[0]);
    const line = `${lead}${text.slice(first[0], end)}${end < text.length ? "…" : ""}`;
    // A cut may have halved an emoji.
    const whole = line.replace(/\p{Cs}/gu, "");
    return { source: passage.source, parts: mark(whole.replace(/\s+/g, " ").trim(), terms) };
  }
  return null;
}
