import type { Readable } from "node:stream";
import type { Redactor } from "@/lib/model/redact";
import type { Clock } from "@/lib/platform/system/clock";

/** Carries a run's output to its log, in order and without its secrets. */
export class RunOutput {
  lastOutputAt: number;
  private sending: Promise<void> = Promise.resolve();
  private closed = false;

  constructor(
    readonly redactor: Redactor,
    private readonly clock: Clock,
    private readonly send: (text: string) => Promise<void>,
  ) {
    this.lastOutputAt = clock.elapsed();
  }

  /** Resolves when the text is stored, so a caller that waits slows a flood at its source. */
  write(text: string): Promise<void> {
    this.lastOutputAt = this.clock.elapsed();
    if (text !== "" && !this.closed) this.sending = this.sending.then(() => this.send(this.redactor.text(text)));
    return this.sending;
  }

  /** A line of Muster's own, marked as such. */
  note(text: string): Promise<void> {
    return this.write(`[muster] ${text}\n`);
  }

  /** Copies a stream to the log. `onText` gets the same text, already redacted. */
  capture(stream: Readable, onText?: (text: string) => void): Capture {
    return new Capture(stream, this.redactor, (text) => {
      onText?.(text);
      return this.write(text);
    });
  }

  /** A process that was kept on purpose may go on writing; it is still read, so that it does not block. */
  async close(): Promise<void> {
    this.closed = true;
    await this.sending;
  }
}

const QUIET_MS = 50;
const MAX_QUIET_CHECKS = 40;

export class Capture {
  private held = "";
  private chunks = 0;
  private busy = false;
  private readonly ended: Promise<true>;

  constructor(
    stream: Readable,
    private readonly redactor: Redactor,
    private readonly emit: (text: string) => Promise<void>,
  ) {
    this.ended = this.pump(stream);
  }

  /** Waits for what an exited process wrote. Its children may hold the pipe open, so silence counts as the end too. */
  async drain(): Promise<void> {
    for (let check = 0; check < MAX_QUIET_CHECKS; check++) {
      const before = this.chunks;
      // setImmediate lets pending reads be delivered first, if the event loop was held up past the timer.
      const pause = new Promise<false>((resolve) => setTimeout(setImmediate, QUIET_MS, resolve, false));
      if ((await Promise.race([this.ended, pause])) || (this.chunks === before && !this.busy)) break;
    }
    await this.flush();
  }

  private async pump(stream: Readable): Promise<true> {
    try {
      for await (const chunk of stream.setEncoding("utf8")) {
        // A secret can straddle two chunks, so an end that could be the start of one waits for the next.
        const { safe, held } = this.redactor.split(this.held + String(chunk));
        this.held = held;
        this.busy = true;
        await this.emit(safe);
        this.busy = false;
        this.chunks++;
      }
    } catch {
      // The pipe broke, which is one more way for it to end.
    }
    await this.flush();
    return true;
  }

  private flush(): Promise<void> {
    const rest = this.redactor.text(this.held);
    this.held = "";
    return this.emit(rest);
  }
}
