import { z } from "zod";
import { DAY_SECONDS } from "./time";

const HOUR_SECONDS = 3600;
/** A day, and time for a large backup to finish. */
export const LATE_AFTER_SECONDS = DAY_SECONDS + 2 * HOUR_SECONDS;
export const RETRY_SECONDS = HOUR_SECONDS;

export const backupSettings = z.strictObject({
  daily: z.boolean().describe("Take a backup every day"),
  hour: z.int().min(0).max(23).describe("When, in UTC"),
  keep_days: z.int().min(1).max(365).describe("Keep the last daily backup of each of this many days"),
  keep_weeks: z.int().min(0).max(520).describe("And the last of each of this many weeks"),
  folder: z.string().min(1).max(4096).nullable().describe("An absolute path; null for backups/ in the data folder"),
});
export type BackupSettings = z.output<typeof backupSettings>;

export const DEFAULT_BACKUP_SETTINGS: BackupSettings = {
  daily: true,
  hour: 3,
  keep_days: 7,
  keep_weeks: 4,
  folder: null,
};

export const backupRecord = z.object({
  /** When the wait for a daily backup began: at the last good one, the first start, or when it was turned on. */
  since: z.int().nullable(),
  proven_at: z.int().nullable(),
  failure: z.object({ at: z.int(), error: z.string() }).nullable(),
});
export type BackupRecord = z.output<typeof backupRecord>;

export const backupCondition = z.enum(["ok", "pending", "late", "failed", "off"]);
export type BackupCondition = z.output<typeof backupCondition>;

const backupView = z
  .object({
    name: z.string(),
    path: z.string(),
    kind: z.enum(["daily", "manual", "upgrade"]).describe("One from before an upgrade holds the database alone"),
    created_at: z.int(),
    bytes: z.int(),
    cards: z.int().nullable(),
    files: z.int().nullable(),
    missing_files: z.int().nullable().describe("Attachments that were already lost or damaged"),
  })
  .meta({ id: "Backup" });
export type BackupView = z.output<typeof backupView>;

export const backupsView = z.object({
  condition: backupCondition,
  running: z.boolean().describe("A backup has been asked for, or is being taken"),
  proven_at: z.int().nullable().describe("When the last backup that passed its trial restore was taken"),
  next_at: z.int().nullable(),
  failure: backupRecord.shape.failure,
  settings: backupSettings,
  folder: z.string(),
  backups: z.array(backupView).describe("Newest first"),
});
export type BackupsView = z.output<typeof backupsView>;

export function conditionOf({ daily }: BackupSettings, record: BackupRecord, now: number): BackupCondition {
  if (!daily) return "off";
  if (record.failure) return "failed";
  if (record.since !== null && now - record.since > LATE_AFTER_SECONDS) return "late";
  return record.proven_at === null ? "pending" : "ok";
}

export function nextBackupAt({ daily, hour }: BackupSettings, record: BackupRecord, now: number): number | null {
  if (!daily) return null;
  const from = record.failure?.at ?? record.since ?? now;
  // The system's time was set back. Waiting for the time to catch up would leave the data without a backup meanwhile.
  if (from > now + HOUR_SECONDS) return now;
  if (record.failure) return from + RETRY_SECONDS;
  const sameDay = from - (from % DAY_SECONDS) + hour * HOUR_SECONDS;
  return sameDay > from ? sameDay : sameDay + DAY_SECONDS;
}

/**
 * The daily backups that the retention rule lets go. It counts days and weeks that have a backup, not days gone by,
 * so neither a long stop nor a clock that jumps can make them all expire.
 */
export function expiredBackups(backups: readonly BackupView[], settings: BackupSettings): BackupView[] {
  const daily = backups.filter(({ kind }) => kind === "daily").sort((a, b) => b.created_at - a.created_at);
  const lastOfEach = (count: number, periodOf: (day: number) => number): BackupView[] => {
    const periods = daily.map(({ created_at }) => periodOf(Math.floor(created_at / DAY_SECONDS)));
    return daily.filter((_, index) => periods[index] !== periods[index - 1]).slice(0, count);
  };
  // Day 0 was a Thursday, and weeks start on Monday.
  const weekOf = (day: number): number => Math.floor((day + 3) / 7);
  const kept = [...lastOfEach(settings.keep_days, (day) => day), ...lastOfEach(settings.keep_weeks, weekOf)];
  return daily.filter((backup) => !kept.includes(backup));
}
