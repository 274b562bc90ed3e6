import { chmodSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import Sqlite from "better-sqlite3";
import { stampOf } from "@/lib/platform/system/backup-catalog";
import { createOnce } from "@/lib/platform/system/files";
import type { Home } from "@/lib/platform/system/home";

/** Copies a database as of its last commit, WAL included, without holding up a writer. It blocks this thread. */
export function copyDatabase(file: string, target: string): void {
  const source = new Sqlite(file, { readonly: true, fileMustExist: true });
  try {
    source.prepare("VACUUM INTO ?").run(target);
    chmodSync(target, 0o600);
  } finally {
    source.close();
  }
}

export function backUpDatabase(home: Home, now: Date, label: string): string {
  mkdirSync(home.backups, { recursive: true, mode: 0o700 });
  const target = join(home.backups, `${stampOf(now)}-${label}.db`);
  createOnce(target, (draft) => copyDatabase(home.database, draft));
  return target;
}
