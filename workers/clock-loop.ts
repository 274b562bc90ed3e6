import { setTimeout as sleep } from "node:timers/promises";
import type { App } from "@/lib/api/operations";
import { CLOCK_RECORD_SECONDS, type ClockName } from "@/lib/model/clocks";
import { Latch } from "@/lib/platform/system/latch";
import { TickRecorder } from "./tick-recorder";

/** Lets a burst of commits be answered by one tick, instead of one each. */
const BREATHER_MS = 10;

export interface TickResult {
  /** It did something, or has something under way. */
  busy: boolean;
  /** When its next piece of work is due, if it knows. */
  nextAt: Date | null;
}

export interface LoopOptions {
  /** The longest wait between two ticks. Half a minute at most, so that idle is never taken for dead. */
  intervalSeconds?: number;
  /** False for a single pass, which does not count as the clock being alive. */
  recorded?: boolean;
}

/** Runs one clock: a tick after every commit, when work is due, and on a slow safety net. It outlives a failed tick. */
export class ClockLoop {
  private stopped = false;
  private readonly latch: Latch;

  constructor(
    private readonly app: App,
    private readonly name: ClockName,
    private readonly options: LoopOptions = {},
  ) {
    this.latch = new Latch(app.clock);
  }

  readonly wake = (): void => this.latch.raise();

  /** Resolves after `stop`, once the tick under way has ended. */
  async run(tick: () => Promise<TickResult>): Promise<void> {
    const recorder = this.options.recorded === false ? undefined : new TickRecorder(this.app, this.name);
    const unlisten = this.app.database.notifier.listen(this.wake);
    while (!this.stopped) {
      const { busy, nextAt, failure } = await this.attempt(tick);
      await recorder?.ticked(busy, failure);
      if (this.stopped) break;
      await sleep(BREATHER_MS);
      await this.latch.wait(this.idleMs(nextAt));
    }
    unlisten();
    await recorder?.stopped();
  }

  stop(): void {
    this.stopped = true;
    this.wake();
  }

  private async attempt(tick: () => Promise<TickResult>): Promise<TickResult & { failure?: unknown }> {
    try {
      return await tick();
    } catch (failure) {
      this.app.log.error({ err: failure }, `a ${this.name} tick failed`);
      return { busy: false, nextAt: null, failure };
    }
  }

  private idleMs(nextAt: Date | null): number {
    const untilDue = (nextAt?.getTime() ?? Number.POSITIVE_INFINITY) - this.app.clock.now().getTime();
    const { intervalSeconds = CLOCK_RECORD_SECONDS } = this.options;
    return Math.min(untilDue, intervalSeconds * 1000, CLOCK_RECORD_SECONDS * 1000);
  }
}
