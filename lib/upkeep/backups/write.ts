import { statSync } from "node:fs";
import { join } from "node:path";
import { epoch } from "@/lib/model/time";
import { VERSION } from "@/lib/model/version";
import { copyDatabase, takeCensus } from "@/lib/platform/db";
import { MANIFEST, type Manifest } from "@/lib/platform/system/backup-catalog";
import { flush, namesIn, writeAtomically } from "@/lib/platform/system/files";
import type { Home } from "@/lib/platform/system/home";
import { sha256 } from "@/lib/platform/system/random";
import { Collector } from "./collect";
import { contentOf, makeFolder, requireRoom } from "./disk";
import { DATABASE, LISTING } from "./listing";

export interface Written {
  manifest: Manifest;
  copied: Collector["copied"];
}

/** Fills a new folder with a backup of a data folder, which may be in use. */
export function writeBackup(
  home: Home,
  folder: string,
  { kind, now, previous }: { kind: Manifest["kind"]; now: Date; previous?: string },
): Written {
  makeFolder(folder);
  // Once for the backup, and once for its trial.
  requireRoom(folder, 2 * databaseBytes(home.database));
  const database = join(folder, DATABASE);
  copyDatabase(home.database, database);
  flush(database);
  const { rows, blobs } = takeCensus(database);

  const collector = new Collector(home, folder, previous);
  collector.addBlobs(blobs);
  collector.addFolders();
  for (const shard of namesIn(join(folder, "objects"))) flush(join(folder, "objects", shard));
  const listing = `[\n${collector.entries.map((entry) => JSON.stringify(entry)).join(",\n")}\n]\n`;
  writeAtomically(join(folder, LISTING), listing);

  const files = collector.entries.filter((entry) => entry.type === "file");
  const content = contentOf(database);
  const manifest: Manifest = {
    layout: 1,
    kind,
    created_at: epoch(now),
    muster_version: VERSION,
    home: home.root,
    database_sha256: content.sha256,
    listing_sha256: sha256(listing),
    rows,
    files: files.length,
    bytes: files.reduce((sum, { size }) => sum + size, content.size),
    missing: collector.missing,
  };
  writeAtomically(join(folder, MANIFEST), `${JSON.stringify(manifest, null, 2)}\n`);
  if (files.length > 0) flush(join(folder, "objects"));
  flush(folder);
  return { manifest, copied: collector.copied };
}

export function databaseBytes(file: string): number {
  return [file, `${file}-wal`].reduce((sum, part) => sum + (statSync(part, { throwIfNoEntry: false })?.size ?? 0), 0);
}
