import { existsSync, mkdirSync, readdirSync } from "node:fs";
import { join } from "node:path";
import Sqlite from "better-sqlite3";
import { createOnce } from "@/lib/system/files";
import type { Home } from "@/lib/system/home";

/** Copies the database as of its last commit, WAL included. Names start with the time, so they sort by age. */
export function backUpDatabase(home: Home, now: Date, label: string): string {
  mkdirSync(home.backups, { recursive: true });
  const target = join(home.backups, `${now.toISOString().replace(/[-:.]/g, "")}-${label}.db`);
  const source = new Sqlite(home.database, { readonly: true });
  try {
    createOnce(target, (draft) => source.prepare("VACUUM INTO ?").run(draft));
  } finally {
    source.close();
  }
  return target;
}

export function latestBackup(home: Home): string | null {
  const names = existsSync(home.backups) ? readdirSync(home.backups) : [];
  const latest = names
    .filter((name) => name.endsWith(".db"))
    .sort()
    .at(-1);
  return latest ? join(home.backups, latest) : null;
}
