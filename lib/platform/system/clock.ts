export interface Clock {
  now(): Date;
  /** Milliseconds since some fixed moment. It measures a duration, because setting the date does not move it. */
  elapsed(): number;
  /** Calls back once, after the delay. Returns a function that cancels it. */
  after(milliseconds: number, callback: () => void): () => void;
}

// setTimeout fires at once when given more than this.
const MAX_TIMER_MS = 2 ** 31 - 1;

export const systemClock: Clock = {
  now: () => new Date(),
  elapsed: () => performance.now(),
  after(milliseconds, callback) {
    let timer: NodeJS.Timeout;
    const arm = (left: number): void => {
      timer = left > MAX_TIMER_MS ? setTimeout(arm, MAX_TIMER_MS, left - MAX_TIMER_MS) : setTimeout(callback, left);
    };
    arm(Math.max(0, milliseconds));
    return () => clearTimeout(timer);
  },
};
