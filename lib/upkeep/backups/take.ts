import { existsSync, renameSync, rmSync, statSync } from "node:fs";
import { basename, isAbsolute, join, resolve } from "node:path";
import { type BackupView, expiredBackups } from "@/lib/model/backups";
import { isRefusal, messageOf, Refusal } from "@/lib/model/errors";
import { asStorageRefusal, isDamage } from "@/lib/platform/db";
import { backupsIn, type Manifest, stampOf, toBackupView } from "@/lib/platform/system/backup-catalog";
import { readBackupSettings } from "@/lib/platform/system/backup-state";
import { errorCode, flush, namesIn } from "@/lib/platform/system/files";
import { Home } from "@/lib/platform/system/home";
import { maintaining } from "@/lib/platform/system/locks";
import { isWithin } from "@/lib/platform/system/paths";
import { sha256 } from "@/lib/platform/system/random";
import { makeFolder } from "./disk";
import { unsound } from "./listing";
import { recordSuccess } from "./record";
import { type Site, withApp } from "./site";
import { stage } from "./stage";
import { writeBackup } from "./write";

export interface Taken extends BackupView {
  /** Of the files besides the database. The rest were unchanged. */
  copied_files: number;
  copied_bytes: number;
  /** The names of the backups that the retention rule removed. */
  removed: string[];
}

/** A backup gets its name only once it has passed a trial restore. This blocks its thread for as long as it takes. */
export async function takeBackup(site: Site, { kind, to }: { kind: Manifest["kind"]; to?: string }): Promise<Taken> {
  const { home } = site;
  if (!existsSync(home.database)) throw new Refusal("not_found", `There is no database in ${home.root} to back up.`);
  if (statSync(home.database).size === 0) throw damaged("The backup failed", "the file is empty");
  const settings = readBackupSettings(home);
  const folder = to ?? settings.folder ?? home.backups;
  requireApart(home, folder);
  // The chosen folder may be on a disk that is not mounted, and making it anew would hide that.
  if ((to === undefined && settings.folder !== null) || existsSync(folder)) requireFolder(folder);

  const backUp = async (): Promise<Taken> => {
    makeFolder(folder);
    const scratch = join(folder, `.unfinished-${sha256(home.root).slice(0, 12)}`);
    rmSync(scratch, { recursive: true, force: true });
    try {
      const now = site.clock.now();
      const [draft, path] = [join(scratch, "backup"), freePath(folder, `${stampOf(now)}-${kind}`)];
      const previous = backupsIn(folder, home)[0]?.path;
      const { manifest, copied } = writeBackup(home, draft, { kind, now, previous });
      const called = "that was just taken";
      const [damaged] = (await stage(site, draft, new Home(join(scratch, "trial")), { called, trial: true })).damaged;
      if (damaged) throw unsound(called, `its copy of ${damaged} is missing or damaged`);
      renameSync(draft, path);
      flush(folder);

      const expired = kind === "daily" ? expiredBackups(backupsIn(folder, home), settings) : [];
      const removed = expired.filter((backup) => backup.path !== path);
      // Moved first, so that none is ever seen half removed.
      for (const backup of removed) renameSync(backup.path, join(scratch, backup.name));
      if (to === undefined) await withApp(site, home, (app) => recordSuccess(app, basename(path), now));
      const counts = { copied_files: copied.files, copied_bytes: copied.bytes };
      return { ...toBackupView(path, manifest), ...counts, removed: removed.map(({ name }) => name) };
    } finally {
      rmSync(scratch, { recursive: true, force: true });
    }
  };
  return explained("The backup failed", () => maintaining(home, "backup", backUp));
}

/** A path in the folder that nothing has yet. */
export function freePath(folder: string, name: string): string {
  const taken = new Set(namesIn(folder));
  let free = name;
  for (let number = 2; taken.has(free); number++) free = `${name}-${number}`;
  return join(folder, free);
}

/** Elsewhere in the data folder, a backup would be copied into the next, or swept away by a restore. */
export function requireApart(home: Home, folder: string): void {
  const refuse = (problem: string): Refusal => new Refusal("invalid", `${folder} ${problem}.`, { field: "folder" });
  if (!isAbsolute(folder)) throw refuse("is not an absolute path");
  if (isWithin(home.root, resolve(folder)) && resolve(folder) !== home.backups) {
    throw refuse("is inside the data folder. Choose a folder outside it");
  }
}

export function requireFolder(folder: string): void {
  if (existsSync(folder) && statSync(folder).isDirectory()) return;
  const message = `${folder} is not a folder on the server. Make it, or mount its disk.`;
  throw new Refusal("invalid", message, { field: "folder" });
}

/** Turns a failure of the disk or of SQLite into a refusal that says what was being done. */
export async function explained<Value>(what: string, work: () => Promise<Value>): Promise<Value> {
  try {
    return await work();
  } catch (error) {
    if (isRefusal(error)) throw error;
    if (isDamage(error)) throw damaged(what, messageOf(error));
    if (errorCode(error)) throw new Refusal("unavailable", `${what}: ${messageOf(error)}`);
    throw asStorageRefusal(error) ?? error;
  }
}

function damaged(what: string, how: string): Refusal {
  return new Refusal("unavailable", `${what}: the database is damaged (${how}). Run \`muster repair\`.`);
}
