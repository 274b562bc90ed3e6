import { accessSync, constants } from "node:fs";
import { resolve } from "node:path";
import { z } from "zod";
import { dispatcherState } from "@/lib/fleet";
import { type BackupsView, backupSettings, backupsView, conditionOf, nextBackupAt } from "@/lib/model/backups";
import { Refusal } from "@/lib/model/errors";
import { epoch } from "@/lib/model/time";
import { type App, inReadTransaction, inWriteTransaction, read, type SeenGuard, task } from "@/lib/platform/context";
import { appendEvent } from "@/lib/platform/events";
import { listBackups } from "@/lib/platform/system/backup-catalog";
import {
  readBackupRecord,
  readBackupSettings,
  updateBackupRecord,
  writeBackupSettings,
} from "@/lib/platform/system/backup-state";
import { holdersOf } from "@/lib/platform/system/locks";
import { clearAlerts } from "./record";
import { fileRequest, isRequested } from "./request";
import { requireApart, requireFolder } from "./take";

export const showBackups = read({
  summary: "Show the backups, their settings, and how the last one went",
  route: "GET /backups",
  access: ["install"],
  input: z.strictObject({}),
  output: backupsView,
  run: async ({ app }) => loadBackups(app),
});

export const requestBackup = task({
  summary: "Start a backup now. It is done when `running` is false again",
  route: "POST /backups",
  access: ["install"],
  input: z.strictObject({}),
  output: backupsView,
  async run(scope) {
    if (!(await inReadTransaction(scope, dispatcherState)).alive) {
      const remedy = "Start `muster daemon`, or run `muster backup` on the server.";
      throw new Refusal("conflict", `The workers process takes the backups, and it is not running. ${remedy}`);
    }
    fileRequest(scope.app.home);
    return loadBackups(scope.app);
  },
});

const settingsGuard: SeenGuard<unknown> = {
  look: async ({ app }) => ({ subject: "The daily backup", facts: readBackupSettings(app.home) }),
};

export const updateBackups = task({
  summary: "Change when the daily backup is taken, where it goes, and how many are kept",
  route: "PATCH /backups",
  access: ["install"],
  guard: settingsGuard,
  input: backupSettings.partial(),
  output: backupsView,
  async run(scope, input) {
    const { home } = scope.app;
    if (input.folder) {
      requireApart(home, input.folder);
      requireFolder(input.folder);
      requireWritable(input.folder);
    }
    const given = { ...input, folder: input.folder && resolve(input.folder) };
    const changes = Object.fromEntries(Object.entries(given).filter(([, value]) => value !== undefined));
    // Under the write lock, so that two changes at once do not undo each other.
    await inWriteTransaction(scope, async (ctx) => {
      const before = readBackupSettings(home);
      const after = { ...before, ...changes };
      if (!after.daily) await clearAlerts(ctx);
      await appendEvent(ctx, { kind: "fleet_backups_updated", payload: { changed: Object.keys(changes) } });
      if (after.daily !== before.daily) updateBackupRecord(home, { since: epoch(ctx.now), failure: null });
      writeBackupSettings(home, after);
    });
    return loadBackups(scope.app);
  },
});

export function loadBackups({ home, clock }: Pick<App, "home" | "clock">): BackupsView {
  // First: once it reads false, whatever is read after it includes the result.
  const running = isRequested(home) || holdersOf(home, "maintenance").some(({ purpose }) => purpose === "backup");
  const [settings, record, now] = [readBackupSettings(home), readBackupRecord(home), epoch(clock.now())];
  return {
    condition: conditionOf(settings, record, now),
    running,
    proven_at: record.proven_at,
    next_at: nextBackupAt(settings, record, now),
    failure: record.failure,
    settings,
    folder: settings.folder ?? home.backups,
    backups: listBackups(home),
  };
}

function requireWritable(folder: string): void {
  try {
    accessSync(folder, constants.W_OK | constants.X_OK);
  } catch {
    throw new Refusal("invalid", `The server's user cannot write to ${folder}.`, { field: "folder" });
  }
}
