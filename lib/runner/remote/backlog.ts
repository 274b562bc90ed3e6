const PIECE_CHARACTERS = 256 * 1024;
/** Past this much unsent output, a worker is slowed down, provided that the server can be reached. */
const HIGH_CHARACTERS = 1024 * 1024;
const MOST_CHARACTERS = 16 * 1024 * 1024;
const GAP = "\n[muster] Some output is missing here: it came while the server could not be reached.\n";

export interface BacklogOptions {
  /** Resolves once the server has the text, or never will. */
  sendLog(text: string): Promise<void>;
  isConnectionDown(): boolean;
}

/** Queues what one run tells the server without needing an answer, so that an outage holds no worker up. */
export class Backlog {
  private readonly items: (string | (() => Promise<void>))[] = [];
  private characters = 0;
  private sending: Promise<void> | undefined;
  private progress: (() => void)[] = [];

  constructor(private readonly options: BacklogOptions) {}

  async addLog(text: string): Promise<void> {
    const kept = this.characters < MOST_CHARACTERS ? text : GAP;
    const last = this.items.at(-1);
    if (kept === GAP && typeof last === "string" && last.endsWith(GAP)) return;
    this.characters += kept.length;
    if (typeof last === "string" && last.length < PIECE_CHARACTERS) this.items.splice(-1, 1, last + kept);
    else this.items.push(kept);
    this.start();
    while (this.characters > HIGH_CHARACTERS && !this.options.isConnectionDown()) {
      await new Promise<void>((resolve) => this.progress.push(resolve));
    }
  }

  add(send: () => Promise<void>): void {
    this.items.push(send);
    this.start();
  }

  /** Wakes the writers that wait for room in the backlog, so that they check the connection again. */
  readonly stir = (): void => {
    for (const resolve of this.progress.splice(0)) resolve();
  };

  async drained(): Promise<void> {
    await this.sending;
  }

  private start(): void {
    this.sending ??= this.sendAll();
  }

  private async sendAll(): Promise<void> {
    for (let item = this.items.shift(); item !== undefined; item = this.items.shift()) {
      await (typeof item === "string" ? this.options.sendLog(item) : item());
      if (typeof item === "string") this.characters -= item.length;
      this.stir();
    }
    this.sending = undefined;
  }
}
