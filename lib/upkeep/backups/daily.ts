import { dirname } from "node:path";
import { nextBackupAt, RETRY_SECONDS } from "@/lib/model/backups";
import { messageOf } from "@/lib/model/errors";
import { formatInterval } from "@/lib/model/format";
import { addSeconds, epoch } from "@/lib/model/time";
import type { App } from "@/lib/platform/context";
import type { Manifest } from "@/lib/platform/system/backup-catalog";
import { readBackupRecord, readBackupSettings, updateBackupRecord } from "@/lib/platform/system/backup-state";
import { watchFolder } from "@/lib/platform/system/files";
import { holdersOf } from "@/lib/platform/system/locks";
import { alertIfLate, recordFailure } from "./record";
import { clearRequest, isRequested, requestFile } from "./request";

/** The longest sleep: timers stand still while a machine is suspended, and the settings may change. */
export const LOOK_SECONDS = 300;
const BUSY_SECONDS = 5;
/** A backup that is late only because Muster was off gets this long before anyone is told. */
export const LATE_GRACE_SECONDS = 600;
export const TIME_LIMIT_SECONDS = 4 * 3600;

/** Takes a backup away from this thread. It rejects if that fails, or once `signal` has ended it. */
export type TakeElsewhere = (kind: Manifest["kind"], signal: AbortSignal) => Promise<void>;

/** The tick that takes the daily backup, and those that are asked for. While it waits, it never touches the database. */
export class DailyBackups {
  readonly name = "backups";
  readonly intervalSeconds = RETRY_SECONDS;
  /** The time of a failure is also kept here, because a full disk fails the backup and its record alike. */
  private failedAt: number | undefined;

  constructor(
    private readonly app: App,
    private readonly take: TakeElsewhere,
    private readonly stopping: AbortSignal,
  ) {}

  /** A request for a backup is a file, so that no commit need wake this tick. */
  readonly listen = (wake: () => void): (() => void) => watchFolder(dirname(requestFile(this.app.home)), wake);

  async run(): Promise<{ nextAt: Date }> {
    const seconds = await this.takeIfDue().catch((error: unknown) => this.fail(error).then(() => RETRY_SECONDS));
    return { nextAt: addSeconds(this.app.clock.now(), seconds) };
  }

  /** Returns how many seconds to sleep. */
  private async takeIfDue(): Promise<number> {
    const { home, clock } = this.app;
    const now = epoch(clock.now());
    const requested = isRequested(home);
    if (readBackupRecord(home).since === null) updateBackupRecord(home, { since: now });
    const nextAt = nextBackupAt(readBackupSettings(home), readBackupRecord(home), now) ?? Number.POSITIVE_INFINITY;
    const resting = this.failedAt !== undefined && Math.abs(now - this.failedAt) < RETRY_SECONDS;
    if (!requested && (nextAt > now || resting))
      return nextAt > now ? Math.min(nextAt - now, LOOK_SECONDS) : LOOK_SECONDS;
    if (holdersOf(home, "maintenance").length > 0) return BUSY_SECONDS;
    await this.attempt(requested ? "manual" : "daily");
    if (requested) clearRequest(home);
    return 0;
  }

  private async attempt(kind: Manifest["kind"]): Promise<void> {
    const { clock, log } = this.app;
    const ending = new AbortController();
    const end = (): void => ending.abort();
    this.stopping.addEventListener("abort", end);
    const timers = [
      clock.after(TIME_LIMIT_SECONDS * 1000, end),
      clock.after(LATE_GRACE_SECONDS * 1000, () => alertIfLate(this.app).catch(this.complain)),
    ];
    try {
      await this.take(kind, ending.signal);
      this.failedAt = undefined;
      log.info({ kind }, "took a backup");
    } catch (error) {
      if (this.stopping.aborted) return;
      const hung = `The backup was stopped after ${formatInterval(TIME_LIMIT_SECONDS)}.`;
      await this.fail(ending.signal.aborted ? new Error(hung) : error);
    } finally {
      for (const cancel of timers) cancel();
      this.stopping.removeEventListener("abort", end);
    }
  }

  private async fail(error: unknown): Promise<void> {
    this.failedAt = epoch(this.app.clock.now());
    this.app.log.error({ err: error }, "a backup failed");
    await recordFailure(this.app, messageOf(error)).catch(this.complain);
  }

  private readonly complain = (error: unknown): void => {
    this.app.log.error({ err: error }, "could not record the state of the backups");
  };
}
