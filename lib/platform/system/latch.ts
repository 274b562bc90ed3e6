import type { Clock } from "./clock";

/** Wakes one waiting loop. A wake-up that comes while the loop is busy is kept, so none is missed. */
export class Latch {
  private raised = false;
  private release: (() => void) | undefined;

  constructor(private readonly clock: Clock) {}

  readonly raise = (): void => {
    this.raised = true;
    this.release?.();
  };

  async wait(timeoutMs: number): Promise<void> {
    if (!this.raised) {
      await new Promise<void>((resolve) => {
        const cancel = this.clock.after(timeoutMs, resolve);
        this.release = () => {
          cancel();
          resolve();
        };
      });
    }
    this.release = undefined;
    this.raised = false;
  }
}
