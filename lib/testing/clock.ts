import type { Clock } from "@/lib/platform/system/clock";

/** Stands still until a test moves it. */
export class FakeClock implements Clock {
  private timers: { at: number; callback: () => void }[] = [];
  private waiters: (() => void)[] = [];
  private shift = 0;

  constructor(private time = Date.UTC(2030, 0, 7, 9)) {}

  now() {
    return new Date(this.time + this.shift);
  }

  elapsed() {
    return this.time;
  }

  /** Sets the date forwards or back, while no time passes. */
  jump(seconds: number) {
    this.shift += seconds * 1000;
  }

  after(milliseconds: number, callback: () => void) {
    const timer = { at: this.time + milliseconds, callback };
    this.timers.push(timer);
    for (const waiter of this.waiters.splice(0)) waiter();
    return () => {
      this.timers = this.timers.filter((other) => other !== timer);
    };
  }

  advance(seconds: number) {
    this.time += seconds * 1000;
    const due = this.timers.filter((timer) => timer.at <= this.time).sort((a, b) => a.at - b.at);
    this.timers = this.timers.filter((timer) => timer.at > this.time);
    for (const timer of due) timer.callback();
  }

  /** Waits until something has set a timer for exactly this far ahead. */
  async timerIn(seconds: number) {
    while (!this.timers.some((timer) => timer.at === this.time + seconds * 1000)) {
      await new Promise<void>((resolve) => this.waiters.push(resolve));
    }
  }

  /** Waits for such a timer, then moves the clock to it. */
  async elapse(seconds: number) {
    await this.timerIn(seconds);
    this.advance(seconds);
  }
}
