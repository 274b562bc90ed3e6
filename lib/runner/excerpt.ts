import { createHash, type Hash } from "node:crypto";

/** Keeps the start and the end of a stream of text, in bounded memory. */
export class Excerpt {
  private head = "";
  private tail = "";
  private dropped = 0;
  private readonly checksum: Hash | undefined;

  /** With `summed`, the gap has a checksum of what it leaves out, so that two excerpts differ whenever their texts do. */
  constructor(
    private readonly headLength: number,
    private readonly tailLength: number,
    { summed = false } = {},
  ) {
    this.checksum = summed ? createHash("sha256") : undefined;
  }

  readonly add = (text: string): void => {
    const room = Math.max(0, this.headLength - this.head.length);
    this.head += text.slice(0, room);
    const tail = this.tail + text.slice(room);
    const excess = Math.max(0, tail.length - this.tailLength);
    this.dropped += excess;
    // Unlike UTF-8, this encoding is the same wherever a chunk ends.
    this.checksum?.update(tail.slice(0, excess), "utf16le");
    this.tail = tail.slice(-this.tailLength);
  };

  toString(): string {
    const sum = this.checksum ? `, with the checksum ${this.checksum.copy().digest("hex").slice(0, 16)}` : "";
    const gap =
      this.head === "" ? "…" : `\n[… ${this.dropped.toLocaleString("en")} characters left out${sum}; see the log …]\n`;
    return (this.head + (this.dropped > 0 ? gap : "") + this.tail)
      .toWellFormed()
      .trimEnd()
      .replace(/^\s*\n/, "");
  }
}
