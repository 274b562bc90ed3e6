import { readFileSync, statSync } from "node:fs";
import { basename, join } from "node:path";
import { z } from "zod";
import type { BackupView } from "@/lib/model/backups";
import { epoch } from "@/lib/model/time";
import { readBackupSettings } from "./backup-state";
import { namesIn } from "./files";
import type { Home } from "./home";

export const MANIFEST = "backup.json";

const sha256 = z.string().regex(/^[0-9a-f]{64}$/);

const manifestSchema = z.object({
  layout: z.literal(1),
  kind: z.enum(["daily", "manual"]),
  created_at: z.int(),
  muster_version: z.string(),
  /** The data folder that the backup was taken from. */
  home: z.string(),
  database_sha256: sha256,
  listing_sha256: sha256,
  rows: z.record(z.string(), z.int()),
  files: z.int(),
  bytes: z.int(),
  /** The hashes of attachments that the data folder had already lost. */
  missing: z.array(z.string()),
});
export type Manifest = z.output<typeof manifestSchema>;

/** Starts a backup's name, so that names sort by age. */
export function stampOf(time: Date): string {
  return time.toISOString().replace(/[-:.]/g, "");
}

const STAMPED = /^(\d{4})(\d\d)(\d\d)T(\d\d)(\d\d)(\d\d)\d{3}Z-[\w-]+(\.db)?$/;

export function readManifest(folder: string): Manifest {
  return manifestSchema.parse(JSON.parse(readFileSync(join(folder, MANIFEST), "utf8")));
}

export function toBackupView(path: string, { kind, created_at, bytes, rows, files, missing }: Manifest): BackupView {
  const contents = { cards: rows.Card ?? 0, files, missing_files: missing.length };
  return { name: basename(path), path, kind, created_at, bytes, ...contents };
}

/** Newest first. With `of`, only those of that data folder, since several may back up to one place. */
export function backupsIn(folder: string, of?: Home): BackupView[] {
  return newestFirst(
    namesIn(folder).flatMap((name): BackupView | [] => {
      const path = join(folder, name);
      if (!STAMPED.test(name)) return [];
      try {
        if (name.endsWith(".db")) return of ? [] : upgradeView(path);
        const manifest = readManifest(path);
        return of && manifest.home !== of.root ? [] : toBackupView(path, manifest);
      } catch {
        // The entry is being removed, or is not a backup.
        return [];
      }
    }),
  );
}

export function listBackups(home: Home): BackupView[] {
  const own = backupsIn(home.backups);
  const { folder } = readBackupSettings(home);
  return folder === null || folder === home.backups ? own : newestFirst([...own, ...backupsIn(folder, home)]);
}

/** Names the latest backup in a message about some other fault, and so never throws. */
export function latestBackup(home: Home): string | null {
  try {
    return listBackups(home)[0]?.path ?? null;
  } catch {
    return null;
  }
}

function upgradeView(path: string): BackupView {
  const name = basename(path);
  const created_at = epoch(new Date(name.replace(STAMPED, "$1-$2-$3T$4:$5:$6Z")));
  const contents = { cards: null, files: null, missing_files: null };
  return { name, path, kind: "upgrade", created_at, bytes: statSync(path).size, ...contents };
}

function newestFirst(backups: BackupView[]): BackupView[] {
  return backups.sort((a, b) => (a.name < b.name ? 1 : -1));
}
