import type { Logger } from "./logger";

/** The slow work that a tick starts and does not wait for, such as a question to a model. */
export class BackgroundTasks {
  private readonly running = new Map<Promise<void>, string>();
  private readonly stopping = new AbortController();
  /** Aborts when the tasks should end. */
  readonly signal = this.stopping.signal;

  /** `onDone` is not called for a task that failed, since a tick that followed at once would only fail it again. */
  constructor(
    private readonly log: Logger,
    private readonly onDone: () => void = () => {},
  ) {}

  get size(): number {
    return this.running.size;
  }

  /** The names of the tasks that are running now. */
  names(): Set<string> {
    return new Set(this.running.values());
  }

  /** The name also stands in the log if the task fails. After `abort`, nothing is started. */
  start(name: string, work: (signal: AbortSignal) => Promise<void>): void {
    if (this.signal.aborted) return;
    const task: Promise<void> = work(this.signal).then(
      () => {
        this.running.delete(task);
        this.onDone();
      },
      (error: unknown) => {
        this.running.delete(task);
        if (!this.signal.aborted) this.log.error({ err: error }, `${name} failed, and will be tried again`);
      },
    );
    this.running.set(task, name);
  }

  abort(): void {
    this.stopping.abort();
  }

  /** Aborts the tasks, and resolves when all have ended. */
  async stop(): Promise<void> {
    this.abort();
    await Promise.all(this.running.keys());
  }
}
