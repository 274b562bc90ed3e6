import { chmodSync, existsSync, mkdtempSync, readdirSync, rmdirSync, rmSync } from "node:fs";
import { join, resolve } from "node:path";
import { describeLostBackup } from "@/lib/model/backup-alarm";
import { Refusal } from "@/lib/model/errors";
import { carryOver } from "@/lib/platform/db";
import { backupsIn, listBackups, MANIFEST, stampOf } from "@/lib/platform/system/backup-catalog";
import { flush, namesIn } from "@/lib/platform/system/files";
import { Home } from "@/lib/platform/system/home";
import { holdersOf, maintaining, share } from "@/lib/platform/system/locks";
import { makeFolder } from "./disk";
import { BLOBS, FOLDERS, LISTING } from "./listing";
import { loadBackups } from "./operations";
import type { Site } from "./site";
import { halt, type Staged, stage } from "./stage";
import { swap, untilUnused } from "./swap";
import { explained, freePath } from "./take";
import { writeBackup } from "./write";

export interface Verified {
  backup: string;
  created_at: number | null;
  cards: number;
  /** Null for a backup of the database alone. */
  files: number | null;
  missing_files: number | null;
  /** The files whose copy in the backup is missing or damaged. */
  damaged_files: string[];
  /** Those of them that no other backup and no file in the data folder can stand in for. A restore leaves them out. */
  lost_files: string[];
}

export interface Restored extends Verified {
  home: string;
  /** Holds what was there before, and can itself be restored. Null if there was nothing. */
  replaced: string | null;
  interrupted: string[];
  /** False if nothing could tell which tokens and accounts were withdrawn after the backup. */
  revocations_kept: boolean;
  /** A Muster was running, and is starting again. */
  restarted: boolean;
}

/** `latest`, a name from the list, or a path: of a backup, a folder of backups, a database or a data folder. */
export function findBackup(site: Site, wanted: string, cwd: string): string {
  const { home } = site;
  if (wanted === "latest") requireLatest(site);
  if (!wanted.includes("/")) {
    const listed = listBackups(home).find(({ name }) => wanted === "latest" || name === wanted);
    if (listed) return listed.path;
  }
  const path = resolve(cwd, wanted);
  if (wanted !== "" && existsSync(path)) return backupsIn(path)[0]?.path ?? path;
  const problem = wanted === "latest" ? `${home.root} has no backup` : `There is no backup "${wanted}"`;
  throw new Refusal("not_found", `${problem}. \`muster backup list\` shows those that Muster knows; or give a path.`);
}

/** The newest that can be seen may be months older than the last that was taken. */
function requireLatest(site: Site): void {
  const view = loadBackups(site);
  const [lost, [older]] = [describeLostBackup(view), view.backups];
  if (lost && older) throw new Refusal("not_found", `${lost} To use an older one, name it: the next is ${older.name}.`);
}

/** A trial restore, which changes nothing. */
export function verifyBackup(site: Site, backup: string): Promise<Verified> {
  return explained("The backup could not be checked", async () => {
    makeFolder(site.home.path("tmp"));
    const scratch = mkdtempSync(site.home.path("tmp", "trial-"));
    try {
      return describe(backup, await stageAny(site, backup, scratch, true));
    } finally {
      rmSync(scratch, { recursive: true, force: true });
    }
  });
}

/** All checking and copying is done beside the running Muster, which then stops only for the exchange of names. */
export function restoreBackup(site: Site, backup: string): Promise<Restored> {
  const { home } = site;
  if (existsSync(home.runnerSettings) && !existsSync(home.database)) {
    throw new Refusal("conflict", `${home.root} is a runner's data folder. Set MUSTER_HOME to the server's.`);
  }
  const restore = async (): Promise<Restored> => {
    const scratch = home.path("tmp", "restore");
    rmSync(scratch, { recursive: true, force: true });
    try {
      const staged = await stageAny(site, backup, scratch, false);
      const fresh = stagedHome(scratch);
      for (const entry of readdirSync(fresh.root, { recursive: true, withFileTypes: true })) {
        if (entry.isDirectory()) flush(join(entry.parentPath, entry.name));
      }
      const restarted = holdersOf(home, "serving").length > 0;
      const release = share(home, "swap", "restore");
      try {
        await untilUnused(home);
        const revocations_kept = carryOver(home.database, fresh.database, lastLoggedRun(home));
        const interrupted = await halt(site, fresh, backup);
        const aside = freePath(home.replaced, `${stampOf(site.clock.now())}-restore`);
        swap(home, fresh, staged.manifest ? [BLOBS, ...FOLDERS] : [], aside);
        chmodSync(home.root, 0o700);
        const replaced = namesIn(aside).length > 0 ? aside : null;
        if (!replaced) rmdirSync(aside);
        const outcome = { replaced, interrupted, revocations_kept, restarted };
        return { ...describe(backup, staged), home: home.root, ...outcome };
      } finally {
        release();
      }
    } finally {
      rmSync(scratch, { recursive: true, force: true });
    }
  };
  return explained("The restore failed", () => maintaining(home, "restore", restore));
}

function stagedHome(scratch: string): Home {
  return new Home(join(scratch, "data"));
}

/** A data folder, such as one that a restore moved aside, is first made into a backup, to pass the same checks. */
function stageAny(site: Site, backup: string, scratch: string, trial: boolean): Promise<Staged> {
  const folder = new Home(backup);
  const isDataFolder =
    existsSync(folder.database) && ![MANIFEST, LISTING, "objects"].some((name) => existsSync(folder.path(name)));
  const source = isDataFolder ? join(scratch, "backup") : backup;
  if (isDataFolder && isDatabaseOnly(folder)) {
    return stage(site, folder.database, stagedHome(scratch), { called: backup, trial });
  }
  if (isDataFolder) writeBackup(folder, source, { kind: "manual", now: site.clock.now() });
  return stage(site, source, stagedHome(scratch), { called: backup, trial });
}

function isDatabaseOnly(folder: Home): boolean {
  return ![BLOBS, ...FOLDERS].some((name) => existsSync(folder.path(name)));
}

function describe(backup: string, { manifest, cards, damaged, lost }: Staged): Verified {
  const own = existsSync(join(backup, MANIFEST));
  const contents = { files: manifest?.files ?? null, missing_files: manifest?.missing.length ?? null };
  const harm = { damaged_files: damaged, lost_files: lost };
  return { backup, created_at: own && manifest ? manifest.created_at : null, cards, ...contents, ...harm };
}

/** For when the old database cannot say which run ids it gave out. */
function lastLoggedRun(home: Home): number {
  return namesIn(home.logs)
    .flatMap((board) => namesIn(join(home.logs, board)))
    .reduce((last, name) => (/^\d{1,9}$/.test(name) ? Math.max(last, Number(name)) : last), 0);
}
