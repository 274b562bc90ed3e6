import { clearScreenDown, createInterface, cursorTo, type Interface, moveCursor } from "node:readline";
import type { Io } from "../../io";
import { printable } from "../../text";

const PROMPT = "> ";
/** An unfinished line is drawn anew with every word, so it must stay well within a screen. */
const LONGEST_UNFINISHED = 600;

interface Handlers {
  message(text: string): void;
  interrupt(): void;
  close(): void;
}

/** A prompt that keeps what is being typed, while output arrives above it. */
export class Screen {
  private readonly reader: Interface;
  private unfinished = "";
  private lines: string[] = [];
  private closed = false;

  constructor(
    private readonly io: Io,
    private readonly handlers: Handlers,
  ) {
    const terminal = "isTTY" in io.stdout && io.stdout.isTTY === true;
    this.reader = createInterface({ input: io.stdin(), output: io.stdout, terminal, prompt: PROMPT });
    this.reader.on("line", (line) => this.take(line));
    this.reader.on("SIGINT", () => (this.discardDraft() ? this.prompt() : handlers.interrupt()));
    this.reader.on("close", () => {
      this.closed = true;
      this.submit();
      handlers.close();
    });
  }

  write(text: string): void {
    const { stdout } = this.io;
    if (!this.reader.terminal || this.closed) return void stdout.write(printable(text));
    const all = this.unfinished + printable(text);
    let end = all.lastIndexOf("\n") + 1;
    if (all.length - end > LONGEST_UNFINISHED) end = all.lastIndexOf(" ") > end + 2 ? all.lastIndexOf(" ") : all.length;
    const finished = all.slice(0, end).replace(/[^\n]$/, "$&\n");
    this.unfinished = all.slice(end);
    const { rows } = this.reader.getCursorPos();
    moveCursor(stdout, 0, -rows);
    cursorTo(stdout, 0);
    clearScreenDown(stdout);
    // Readline draws from as many rows above the cursor as its last prompt took.
    stdout.write(finished + "\n".repeat(rows));
    this.prompt();
  }

  close(): void {
    if (!this.closed) this.reader.close();
  }

  private prompt(): void {
    if (this.closed) return;
    this.reader.setPrompt(`${this.unfinished && `${this.unfinished}\n`}${this.lines.length > 0 ? ". " : PROMPT}`);
    this.reader.prompt(true);
  }

  /** A line that ends in a backslash goes on, and lines that are pasted together are one message. */
  private take(line: string): void {
    this.unfinished = "";
    this.lines.push(line);
    setImmediate(() => {
      if (!this.lines.at(-1)?.endsWith("\\") && !this.reader.line) this.submit();
      this.prompt();
    });
  }

  private submit(): void {
    const lines = this.lines.splice(0).map((line) => line.replace(/\\$/, ""));
    const text = lines.join("\n").trim();
    if (text) this.handlers.message(text);
  }

  private discardDraft(): boolean {
    if (this.reader.line === "" && this.lines.length === 0) return false;
    this.lines = [];
    for (const name of ["e", "u"]) this.reader.write(null, { ctrl: true, name });
    return true;
  }
}
