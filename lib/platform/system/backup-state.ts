// These are files and not rows: they must be readable when the database is not, and a restore must not rewind them.
import type { z } from "zod";
import {
  type BackupCondition,
  type BackupRecord,
  type BackupSettings,
  backupRecord,
  backupSettings,
  conditionOf,
  DEFAULT_BACKUP_SETTINGS,
} from "@/lib/model/backups";
import { messageOf, Refusal } from "@/lib/model/errors";
import { epoch } from "@/lib/model/time";
import { readIfPresent, writeAtomically } from "./files";
import type { Home } from "./home";

const SETTINGS = "backup-settings.json";
const RECORD = "backup-record.json";
const NO_RECORD: BackupRecord = { since: null, proven_at: null, failure: null };

/** Refuses a damaged file, since the defaults might remove backups that were meant to be kept. */
export function readBackupSettings(home: Home): BackupSettings {
  try {
    return readJson(home.path(SETTINGS), backupSettings) ?? DEFAULT_BACKUP_SETTINGS;
  } catch (error) {
    const cause = error instanceof Error && error.name === "ZodError" ? "a value is wrong" : messageOf(error);
    const remedy = "Delete it, and choose the settings again with `muster backup set`.";
    throw new Refusal("unavailable", `${home.path(SETTINGS)} cannot be read (${cause}). ${remedy}`);
  }
}

export function writeBackupSettings(home: Home, settings: BackupSettings): void {
  writeAtomically(home.path(SETTINGS), `${JSON.stringify(settings, null, 2)}\n`);
}

export function readBackupRecord(home: Home): BackupRecord {
  try {
    return readJson(home.path(RECORD), backupRecord) ?? NO_RECORD;
  } catch {
    // The next backup writes a new one.
    return NO_RECORD;
  }
}

export function updateBackupRecord(home: Home, changes: Partial<BackupRecord>): void {
  writeAtomically(home.path(RECORD), `${JSON.stringify({ ...readBackupRecord(home), ...changes }, null, 2)}\n`);
}

export function readBackupCondition(home: Home, now: Date): BackupCondition {
  try {
    return conditionOf(readBackupSettings(home), readBackupRecord(home), epoch(now));
  } catch {
    return "failed";
  }
}

function readJson<Value>(path: string, schema: z.ZodType<Value>): Value | null {
  const text = readIfPresent(path);
  return text === null ? null : schema.parse(JSON.parse(text));
}
