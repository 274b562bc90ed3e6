import { Refusal } from "@/lib/model/errors";

export const ERASED = "[erased]";
/** Takes the place of each byte in a file, so that offsets into a log stay valid. */
export const BLANK = "*";

const LEAST_CHARACTERS = 6;
/** The bytes by which the text is looked for, and the fewest that count as a copy that was cut short. */
const HEAD_BYTES = 8;
/** What may stand between two lines: any line ending, escaped or not, indentation, and the marks of a diff or a quote. */
const GAP = /^(?:[\t\n\r +>\-\0]|\\+[nrt])/;
const GAP_BYTES = 200;
const CUT_SHORT = Buffer.from("…");

type Span = [start: number, end: number];

const escaped = (line: string): string => JSON.stringify(line).slice(1, -1);
const asciiOnly = (line: string): string =>
  line.replace(/[^ -~]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`);

/** JSON may lie inside JSON, and Python writes it in ASCII. */
const SPELLINGS: ((line: string) => string | Buffer)[] = [
  (line) => line,
  (line) => line.normalize("NFC"),
  (line) => line.normalize("NFD"),
  (line) => Buffer.from(line, "utf16le"),
  encodeURIComponent,
  escaped,
  (line) => escaped(escaped(line)),
  (line) => escaped(escaped(escaped(line))),
  (line) => asciiOnly(escaped(line)),
  (line) => escaped(asciiOnly(escaped(line))),
];

/** A text to erase, which is found however it was spelt when it was stored. */
export class Needle {
  /** Whatever holds the text holds one of these. */
  readonly anchors: Buffer[];
  /** No occurrence is longer than this many bytes. */
  readonly reach: number;
  /** Each spelling, as its lines. */
  private readonly spellings: Buffer[][];

  /** An editor's byte order mark and line endings are no part of the text. */
  constructor(text: string) {
    const lines = Buffer.from(text)
      .toString()
      .split(/[\r\n]+/)
      .map((line) => line.trim())
      .filter(Boolean);
    const refuse = (problem: string): Refusal => new Refusal("invalid", `The text ${problem}.`, { field: "text" });
    if ([...lines.join("")].length < LEAST_CHARACTERS) {
      throw refuse(`is under ${LEAST_CHARACTERS} characters, and so would be found inside ids, names and other words`);
    }
    if (lines.every((line) => ERASED.includes(line) || line.replaceAll(BLANK, "") === "")) {
      throw refuse("is what erasing leaves behind");
    }
    this.spellings = distinct(SPELLINGS.map((spell) => lines.map((line) => Buffer.from(spell(line)))));
    this.anchors = distinct(this.spellings.map((spelling) => [headOf(spelling)])).flat();
    this.reach =
      Math.max(...this.spellings.map((spelling) => Buffer.concat(spelling).length)) + lines.length * GAP_BYTES;
  }

  isIn(value: string | Buffer): boolean {
    return this.find(Buffer.from(value)).length > 0;
  }

  /** Each occurrence as the spans of its lines, in order. */
  find(bytes: Buffer): Span[][] {
    const found: Span[][] = [];
    for (const spelling of this.spellings) {
      const head = headOf(spelling);
      for (let at = bytes.indexOf(head); at >= 0; at = bytes.indexOf(head, at + 1)) {
        const spans = matchAt(bytes, at, spelling);
        if (spans) found.push(spans);
      }
    }
    return found.sort((a, b) => startOf(a) - startOf(b));
  }

  /** Puts the mark in place of each occurrence. Occurrences that overlap share one. */
  replace(bytes: Buffer, mark: string = ERASED): Buffer {
    const parts: Buffer[] = [];
    let done = 0;
    for (const spans of this.find(bytes)) {
      if (startOf(spans) >= done) parts.push(bytes.subarray(done, startOf(spans)), Buffer.from(mark));
      done = Math.max(done, spans.at(-1)?.[1] ?? 0);
    }
    return Buffer.concat([...parts, bytes.subarray(done)]);
  }

  replaceText(text: string, mark?: string): string {
    return this.isIn(text) ? this.replace(Buffer.from(text), mark).toString() : text;
  }
}

const startOf = (spans: Span[]): number => spans[0]?.[0] ?? 0;
const headOf = ([first]: Buffer[]): Buffer => first?.subarray(0, HEAD_BYTES) ?? Buffer.alloc(0);

function distinct(lists: Buffer[][]): Buffer[][] {
  return [...new Map(lists.map((list) => [Buffer.concat(list).toString("hex"), list])).values()];
}

/** Notices and excerpts hold only the start of a long text, followed by an ellipsis. That counts too. */
function matchAt(bytes: Buffer, start: number, lines: Buffer[]): Span[] | null {
  const spans: Span[] = [];
  let [at, matched] = [start, 0];
  for (const line of lines) {
    const gapEnd = at + (spans.length > 0 ? GAP_BYTES : 0);
    for (;;) {
      let same = 0;
      while (same < line.length && bytes[at + same] === line[same]) same += 1;
      const isCut = bytes.subarray(at + same, at + same + CUT_SHORT.length).equals(CUT_SHORT);
      if (same < line.length && isCut && matched + same >= HEAD_BYTES) return [...spans, [at, at + same]];
      if (same === line.length) break;
      const skipped = GAP.exec(bytes.toString("latin1", at, Math.min(gapEnd, at + HEAD_BYTES + 1)))?.[0].length;
      if (!skipped) return null;
      at += skipped;
    }
    spans.push([at, at + line.length]);
    at += line.length;
    matched += line.length;
  }
  return spans;
}
