import type { App } from "@/lib/api/operations";
import { recordStop, recordTick } from "@/lib/fleet";
import { CLOCK_RECORD_SECONDS, type ClockName } from "@/lib/model/clocks";
import { messageOf } from "@/lib/model/errors";

/** A clock that flips between states with every commit must not add a write to each. */
const CHANGE_GAP_SECONDS = 2;

/** Keeps the record of one clock's last tick. A record that cannot be written never fails the tick. */
export class TickRecorder {
  private last: { at: Date; state: string } | undefined;
  private workedAt: Date | undefined;

  constructor(
    private readonly app: App,
    private readonly name: ClockName,
  ) {}

  async ticked(busy: boolean, failure?: unknown): Promise<void> {
    const now = this.app.clock.now();
    if (busy) this.workedAt = now;
    const state = failure === undefined ? String(busy) : "failing";
    const gap = state === this.last?.state ? CLOCK_RECORD_SECONDS : CHANGE_GAP_SECONDS;
    // Either way round, since the system's time may be set back.
    if (this.last && Math.abs(now.getTime() - this.last.at.getTime()) < gap * 1000) return;
    this.last = { at: now, state };
    const error = failure === undefined ? undefined : messageOf(failure);
    await recordTick(this.app, this.name, { busy, workedAt: this.workedAt, error }).catch(this.warn);
  }

  async stopped(): Promise<void> {
    if (this.last) await recordStop(this.app, this.name).catch(this.warn);
  }

  private readonly warn = (error: unknown): void => {
    this.app.log.warn({ err: error, clock: this.name }, "could not record a tick");
  };
}
