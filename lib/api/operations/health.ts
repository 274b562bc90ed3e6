import { dispatcherState, loadClocks } from "@/lib/fleet";
import { SYSTEM } from "@/lib/model/access";
import { isAlarming } from "@/lib/model/backup-alarm";
import type { BackupCondition } from "@/lib/model/backups";
import type { ClockName, ClockState } from "@/lib/model/clocks";
import { type App, inReadTransaction } from "@/lib/platform/context";
import { readBackupCondition } from "@/lib/platform/system/backup-state";

export interface Health {
  /** Muster is serving. The status code follows this, since a restart fixes nothing else that health reports. */
  ok: boolean;
  /** Red also when the backup is late or has failed. */
  status: "green" | "red";
  backup: BackupCondition;
  database: boolean;
  dispatcher: boolean;
  clocks: Partial<Record<ClockName, ClockState>>;
}

/** Answered without a credential, so it says no more than whether each part is alive. */
export async function checkHealth(app: App): Promise<Health> {
  const backup = readBackupCondition(app.home, app.clock.now());
  try {
    return await inReadTransaction({ app, actor: SYSTEM }, async (ctx) => {
      const { alive } = await dispatcherState(ctx);
      const clocks = Object.fromEntries((await loadClocks(ctx, alive)).map(({ name, state }) => [name, state]));
      const status = alive && !isAlarming(backup) ? "green" : "red";
      return { ok: alive, status, backup, database: true, dispatcher: alive, clocks };
    });
  } catch (error) {
    app.log.error({ err: error }, "the health check could not read the database");
    return { ok: false, status: "red", backup, database: false, dispatcher: false, clocks: {} };
  }
}
