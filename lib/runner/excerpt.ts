/** Keeps the start and the end of a stream of text, in bounded memory. */
export class Excerpt {
  private head = "";
  private tail = "";
  private dropped = 0;

  constructor(
    private readonly headLength: number,
    private readonly tailLength: number,
  ) {}

  readonly add = (text: string): void => {
    const room = Math.max(0, this.headLength - this.head.length);
    this.head += text.slice(0, room);
    const tail = this.tail + text.slice(room);
    this.dropped += Math.max(0, tail.length - this.tailLength);
    this.tail = tail.slice(-this.tailLength);
  };

  toString(): string {
    const gap =
      this.head === "" ? "…" : `\n[… ${this.dropped.toLocaleString("en")} characters left out; see the log …]\n`;
    return (this.head + (this.dropped > 0 ? gap : "") + this.tail)
      .toWellFormed()
      .trimEnd()
      .replace(/^\s*\n/, "");
  }
}
