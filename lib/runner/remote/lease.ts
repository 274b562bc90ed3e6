import type { Clock } from "@/lib/platform/system/clock";
import { identify, type ProcessIdentity } from "@/lib/platform/system/processes";
import type { RunLink } from "@/lib/runner/run-link";
import { writeLease } from "./lease-file";

// These are fractions of a lease. The server waits for the whole lease, from a later start, so even SIGKILL comes in
// time.
const RENEW_EVERY = 1 / 6;
const STOP_AT = 0.6;
const WATCHDOG_AT = 0.7;
const GRACE = 0.2;
const LONGEST_GRACE_MS = 5000;
/** Timers stand still while a host sleeps, so the lease is checked this often, and no timer is set for its end. */
const LOOK_MS = 250;

export interface LeaseOptions {
  seconds: number;
  file: string;
  clock: Clock;
  uptimeMs(): number;
  onChange(isHeld: boolean): void;
}

/**
 * This host's right to run workers. Once the lease is in doubt, the workers are stopped before their cards can go
 * elsewhere.
 */
export class Lease {
  readonly renewEveryMs: number;
  readonly graceMs: number;
  private held = false;
  private renewedAt = Number.NEGATIVE_INFINITY;
  private watchdog: ProcessIdentity | null = null;
  private cancelLook: (() => void) | undefined;
  private readonly links = new Set<RunLink>();
  private readonly lengthMs: number;
  private readonly runner = identify(process.pid);

  constructor(private readonly options: LeaseOptions) {
    this.lengthMs = options.seconds * 1000;
    this.renewEveryMs = this.lengthMs * RENEW_EVERY;
    this.graceMs = Math.min(LONGEST_GRACE_MS, this.lengthMs * GRACE);
    this.record();
  }

  isHeld(): boolean {
    if (this.held && !this.isRecent(this.renewedAt)) {
      this.giveUp();
      this.options.onChange(false);
    }
    return this.held;
  }

  /** The new lease counts from when the request left, since the server cannot have got the request any sooner. */
  async renew(send: () => Promise<unknown>): Promise<void> {
    const sentAt = this.options.uptimeMs();
    await send();
    const wasHeld = this.isHeld();
    if (sentAt <= this.renewedAt || !this.isRecent(sentAt)) return;
    this.renewedAt = sentAt;
    this.record();
    if (wasHeld) return;
    this.held = true;
    this.keepLooking();
    this.options.onChange(true);
  }

  /** Puts a run under the lease. Call it before any process of the run starts. */
  cover(link: RunLink): void {
    this.links.add(link);
    if (!this.isHeld()) fence(link);
    this.record();
  }

  uncover(link: RunLink): void {
    this.links.delete(link);
    this.record();
  }

  linkOf(runId: number): RunLink | undefined {
    return [...this.links].find((link) => link.ref.run_id === runId);
  }

  noteWatchdog(watchdog: ProcessIdentity): void {
    this.watchdog = watchdog;
    this.record();
  }

  giveUp(): void {
    this.held = false;
    this.cancelLook?.();
    for (const link of this.links) fence(link);
  }

  private isRecent(moment: number): boolean {
    return this.options.uptimeMs() - moment < this.lengthMs * STOP_AT;
  }

  private keepLooking(): void {
    this.cancelLook = this.options.clock.after(LOOK_MS, () => {
      if (this.isHeld()) this.keepLooking();
    });
  }

  private record(): void {
    writeLease(this.options.file, {
      runner: this.runner,
      watchdog: this.watchdog,
      sweep_at: Math.max(0, this.renewedAt + this.lengthMs * WATCHDOG_AT),
      grace_ms: this.graceMs,
      markers: [...this.links].map(({ assignment }) => assignment.marker),
    });
  }
}

/** The sweep is not left to the run, which may be waiting for the server. */
function fence(link: RunLink): void {
  link.watch.shutDown("Its host lost contact with the server, and stopped the worker");
  link.watch.markSwept();
  link.sweep().catch(link.warn("could not stop a worker"));
}
