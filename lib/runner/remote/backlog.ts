import type { HeldLog } from "./held-log";

const PIECE_CHARACTERS = 256 * 1024;
/** Past this much unsent output, a worker is slowed down, provided that the server can be reached. */
const HIGH_CHARACTERS = 1024 * 1024;
const MOST_CHARACTERS = 16 * 1024 * 1024;
const GAP = "\n[muster] Some output is missing here: it came while the server could not be reached.\n";

export interface BacklogOptions {
  /** Resolves once the server has answered, or with false if the runner stops before it can be reached. */
  sendLog(text: string): Promise<boolean>;
  held: HeldLog;
  isConnectionDown(): boolean;
}

/** Queues what one run tells the server without needing an answer, so that an outage holds no worker up. */
export class Backlog {
  private readonly items: (string | (() => Promise<unknown>))[] = [];
  private characters = 0;
  private underWay = "";
  /** `left` means that the copy on disk is for the next runner to send. */
  private copy: "none" | "held" | "left" = "none";
  private sending: Promise<void> | undefined;
  private progress: (() => void)[] = [];

  constructor(private readonly options: BacklogOptions) {}

  async addLog(text: string): Promise<void> {
    const kept = this.characters < MOST_CHARACTERS ? text : GAP;
    const last = this.items.at(-1);
    if (kept === GAP && typeof last === "string" && last.endsWith(GAP)) return;
    this.characters += kept.length;
    if (this.copy !== "none") this.options.held.add(kept);
    if (typeof last === "string" && last.length < PIECE_CHARACTERS) this.items.splice(-1, 1, last + kept);
    else this.items.push(kept);
    // Another kind of request may be the one that waits at the head of the queue.
    if (this.options.isConnectionDown()) this.noteOutage();
    this.start();
    while (this.characters > HIGH_CHARACTERS && !this.options.isConnectionDown()) {
      await new Promise<void>((resolve) => this.progress.push(resolve));
    }
  }

  add(send: () => Promise<unknown>): void {
    this.items.push(send);
    this.start();
  }

  /** After a request has failed: copies what is unsent to disk, and lets waiting writers go on. */
  noteOutage(): void {
    if (this.copy === "none") {
      this.options.held.add([this.underWay, ...this.items.filter((item) => typeof item === "string")].join(""));
      this.copy = "held";
    }
    this.stir();
  }

  async drained(): Promise<void> {
    await this.sending;
  }

  /** Wakes the writers that wait for room in the backlog, so that they check the connection again. */
  private stir(): void {
    for (const resolve of this.progress.splice(0)) resolve();
  }

  private async send(text: string): Promise<void> {
    this.underWay = text;
    if (this.copy !== "left" && !(await this.options.sendLog(text))) {
      this.noteOutage();
      this.copy = "left";
    }
    this.underWay = "";
    this.characters -= text.length;
  }

  private start(): void {
    this.sending ??= this.sendAll();
  }

  private async sendAll(): Promise<void> {
    for (let item = this.items.shift(); item !== undefined; item = this.items.shift()) {
      await (typeof item === "string" ? this.send(item) : item());
      this.stir();
    }
    if (this.copy === "held") {
      this.options.held.remove();
      this.copy = "none";
    }
    this.sending = undefined;
  }
}
