import { existsSync, mkdirSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { blobPath, keepBlob } from "@/lib/cards/attachments";
import type { WriteContext } from "@/lib/platform/context";
import { brokenRule, type Column, insertStored, type StoredRow } from "@/lib/platform/db";
import { RunLog } from "@/lib/platform/run-logs";
import type { Home } from "@/lib/platform/system/home";
import { ARRIVALS, type Arrival } from "./arrivals";
import { damaged, LOG_ENTRY } from "./format";
import type { Renumbering } from "./renumbering";
import { CARRIED } from "./tables";
import { partsOf, type Verified } from "./verify";

/** Writes one table's rows, and returns how many. A column that is newer than the archive gets its default. */
export async function storeRows(
  ctx: WriteContext,
  archive: Verified,
  { table, columns }: { table: string; columns: Column[] },
  arrival: Arrival,
): Promise<number> {
  const renumber = arrival.ids.renumberer(table);
  const arrive = (old: StoredRow): StoredRow => {
    const row = renumber(old);
    return { ...row, ...ARRIVALS[table]?.(row, old, arrival) };
  };
  let count = 0;
  try {
    for await (const part of partsOf(archive, table)) {
      const rows = part.map(arrive).filter((row) => !CARRIED[table]?.personal || row.personId !== null);
      const given = columns.filter(({ name }) => rows.some((row) => name in row));
      if (rows.length > 0) count += await insertStored(ctx.db, table, given, rows);
    }
  } catch (error) {
    const rule = error instanceof SyntaxError ? "it holds broken JSON" : brokenRule(error);
    throw rule ? damaged(`a row of ${table} breaks a rule (${rule})`) : error;
  }
  return count;
}

/** Called last before the commit, so that no row ever names a file that is not there. */
export function storeFiles(home: Home, archive: Verified): { files: number; missing: number } {
  const found = { files: 0, missing: 0 };
  for (const sha256 of archive.files) {
    const blob = archive.entries.get(`files/${sha256}`);
    if (blob) keepBlob(home, blob);
    found[existsSync(blobPath(home, sha256)) ? "files" : "missing"] += 1;
  }
  return found;
}

/** Returns how many runs have a log. */
export function storeLogs(home: Home, archive: Verified, ids: Renumbering): number {
  // The board is new, so anything here is what an import that never committed left behind.
  rmSync(join(home.logs, ids.board), { recursive: true, force: true });
  const runs = new Set<number>();
  for (const [name, { path }] of archive.entries) {
    const [, old, segment] = LOG_ENTRY.exec(name) ?? [];
    const id = segment ? ids.idOf("Run", Number(old)) : null;
    if (!segment || typeof id !== "number") continue;
    const { folder } = new RunLog(home, { id, boardSlug: ids.board });
    mkdirSync(folder, { recursive: true });
    renameSync(path, join(folder, segment));
    runs.add(id);
  }
  return runs.size;
}
