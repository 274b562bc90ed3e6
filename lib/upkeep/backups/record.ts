import { openAttention, resolveAttention } from "@/lib/cards/attention";
import { SYSTEM } from "@/lib/model/access";
import { clip } from "@/lib/model/format";
import { epoch } from "@/lib/model/time";
import { type App, inWriteTransaction, type WriteContext } from "@/lib/platform/context";
import { appendEvent } from "@/lib/platform/events";
import { readBackupCondition, updateBackupRecord } from "@/lib/platform/system/backup-state";

const ALERTS = {
  failed: { key: "backup:failed", title: "The backup failed" },
  late: { key: "backup:late", title: "The daily backup is late" },
} as const;

export async function recordSuccess(app: App, name: string, takenAt: Date): Promise<void> {
  updateBackupRecord(app.home, { since: epoch(takenAt), proven_at: epoch(takenAt), failure: null });
  await inWriteTransaction({ app, actor: SYSTEM }, async (ctx) => {
    await clearAlerts(ctx);
    await appendEvent(ctx, { kind: "fleet_backed_up", payload: { backup: name } });
  });
}

export async function recordFailure(app: App, reason: string): Promise<void> {
  const error = clip(app.redactor.text(reason), 1000);
  try {
    updateBackupRecord(app.home, { failure: { at: epoch(app.clock.now()), error } });
  } finally {
    await inWriteTransaction({ app, actor: SYSTEM }, async (ctx) => {
      await clearAlerts(ctx, ["late"]);
      await alert(ctx, "failed", error);
      await appendEvent(ctx, { kind: "fleet_backup_failed" });
    });
  }
}

export async function alertIfLate(app: App): Promise<void> {
  if (readBackupCondition(app.home, app.clock.now()) !== "late") return;
  await inWriteTransaction({ app, actor: SYSTEM }, async (ctx) => {
    await alert(ctx, "late", "No backup has finished for over a day. One is being taken, but slowly.");
    await appendEvent(ctx, { kind: "fleet_backup_late" });
  });
}

export async function clearAlerts(
  ctx: WriteContext,
  names: readonly (keyof typeof ALERTS)[] = ["failed", "late"],
): Promise<void> {
  for (const name of names) await resolveAttention(ctx, ALERTS[name].key);
}

function alert(ctx: WriteContext, name: keyof typeof ALERTS, detail: string): Promise<void> {
  const { key, title } = ALERTS[name];
  return openAttention(ctx, key, { kind: "alert", role: "admin", title, detail, link: "/settings/backups" });
}
