import { errorCode } from "@/lib/platform/system/files";
import type { Io } from "./io";
import { printable } from "./text";

/** Writes no faster than the reader reads. A reader that leaves, as `head` does, is no error. */
export class Printer {
  private readonly reader = new AbortController();

  constructor(private readonly io: Pick<Io, "stdout" | "stderr">) {
    // Each write reports its own failure; an unheard event would end the process instead.
    for (const stream of [io.stdout, io.stderr]) stream.on("error", () => {});
  }

  get readerGone(): AbortSignal {
    return this.reader.signal;
  }

  async raw(content: string | Uint8Array): Promise<void> {
    if (this.readerGone.aborted || content.length === 0) return;
    const error = await new Promise<Error | null | undefined>((resolve) => this.io.stdout.write(content, resolve));
    if (error) this.reader.abort();
    if (error && errorCode(error) !== "EPIPE") throw error;
  }

  lines(text: string | readonly string[]): Promise<void> {
    return this.raw(
      printable(
        [text]
          .flat()
          .map((line) => `${line}\n`)
          .join(""),
      ),
    );
  }

  json(value: unknown): Promise<void> {
    return this.raw(`${JSON.stringify(value, null, 2)}\n`);
  }

  /** For whoever is watching, and never part of the result. */
  note(text: string): void {
    this.io.stderr.write(`${printable(text)}\n`);
  }
}
