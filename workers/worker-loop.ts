import { setTimeout as sleep } from "node:timers/promises";
import type { App } from "@/lib/api/operations";
import { CLOCK_RECORD_SECONDS, type ClockName } from "@/lib/model/clocks";
import { BackgroundTasks } from "@/lib/platform/system/background-tasks";
import { Latch } from "@/lib/platform/system/latch";
import { TickRecorder } from "./tick-recorder";

/** The pause after each tick, which lets one tick answer a burst of commits. */
const BREATHER_MS = 10;

export interface TickResult {
  /** The tick did some work, or has some under way. Its clock then shows as working. */
  busy?: boolean;
  /** When the next piece of work is due, if the tick knows. */
  nextAt?: Date | null;
}

/** One job of the workers process. */
export interface Tick {
  name: string;
  /** The clock, shown on the fleet page and in health, under which the loop records each tick. */
  clock?: ClockName;
  /** The longest sleep, which makes up for a lost wake-up and is the wait after a failure. Half a minute by default. */
  intervalSeconds?: number;
  /** Delays the tick after a commit, for work that is cheaper in bulk and that nobody waits for. */
  gatherMs?: number;
  /** Wakes the loop on something other than commits. Returns a function that stops listening. */
  listen?(wake: () => void): () => void;
  /** Does a bounded piece of work. Anything slow goes to the loop's `tasks`. */
  run(): Promise<TickResult | undefined>;
  /** Runs once, after the last tick and its tasks have ended. */
  close?(): Promise<void>;
}

export type MakeTick = (app: App, loop: WorkerLoop) => Tick;

/** Runs a tick at the start, after every commit, when its work is due, and on a slow timer. It outlives a failed tick. */
export class WorkerLoop {
  /** A task that finishes wakes the loop. Stopping the loop aborts them all. */
  readonly tasks: BackgroundTasks;
  private readonly latch: Latch;

  constructor(private readonly app: App) {
    this.latch = new Latch(app.clock);
    this.tasks = new BackgroundTasks(app.log, this.wake);
  }

  readonly wake = (): void => this.latch.raise();

  /** Resolves after `stop`, once the tick under way and its tasks have ended and the tick is closed. */
  async run(tick: Tick): Promise<void> {
    const recorder = tick.clock && new TickRecorder(this.app, tick.clock);
    const { signal } = this.tasks;
    const unlisten = this.listen(tick);
    while (!signal.aborted) {
      const { busy = false, nextAt, failure } = await this.attempt(tick);
      await recorder?.ticked(busy || this.tasks.size > 0, failure);
      if (signal.aborted) break;
      await sleep(BREATHER_MS);
      const idleMs = this.idleMs(tick, nextAt);
      if (idleMs > 0) await this.latch.wait(idleMs);
    }
    unlisten();
    await recorder?.stopped();
    await this.tasks.stop();
    await tick.close?.();
  }

  stop(): void {
    this.tasks.abort();
    this.wake();
  }

  private listen({ listen, gatherMs }: Tick): () => void {
    if (listen) return listen(this.wake);
    const { notifier } = this.app.database;
    if (gatherMs === undefined) return notifier.listen(this.wake);
    let timer: NodeJS.Timeout | undefined;
    const unlisten = notifier.listen(() => {
      timer ??= setTimeout(() => {
        timer = undefined;
        this.wake();
      }, gatherMs);
    });
    return () => {
      unlisten();
      clearTimeout(timer);
    };
  }

  private async attempt(tick: Tick): Promise<TickResult & { failure?: unknown }> {
    try {
      return (await tick.run()) ?? {};
    } catch (failure) {
      this.app.log.error({ err: failure }, `a tick of the ${tick.name} failed`);
      return { failure };
    }
  }

  private idleMs({ clock, intervalSeconds = CLOCK_RECORD_SECONDS }: Tick, nextAt?: Date | null): number {
    // A clock that slept for longer would be taken for dead.
    const longest = clock ? Math.min(intervalSeconds, CLOCK_RECORD_SECONDS) : intervalSeconds;
    const untilDue = nextAt ? nextAt.getTime() - this.app.clock.now().getTime() : Number.POSITIVE_INFINITY;
    return Math.min(untilDue, longest * 1000);
  }
}

/** Runs each tick in a loop of its own. The function that it returns stops them one by one, the last one first. */
export function startTicks(app: App, ticks: MakeTick[]): () => Promise<void> {
  const started = ticks.map((makeTick) => {
    const loop = new WorkerLoop(app);
    return { loop, ended: loop.run(makeTick(app, loop)) };
  });
  return async () => {
    for (const { loop, ended } of started.toReversed()) {
      loop.stop();
      await ended;
    }
  };
}
