import { existsSync, lstatSync, readlinkSync, renameSync, rmSync, type Stats, statSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { blobPath } from "@/lib/cards/attachments";
import type { Census } from "@/lib/platform/db";
import { readManifest } from "@/lib/platform/system/backup-catalog";
import { errorCode, namesIn } from "@/lib/platform/system/files";
import type { Home } from "@/lib/platform/system/home";
import { type Content, copyFlushed, linkIfIntact, makeFolder, requireRoom } from "./disk";
import { type Entry, type FileEntry, FOLDERS, objectPath, readListing } from "./listing";

/** Puts a data folder's files into a backup. What the previous backup already holds is linked, not copied. */
export class Collector {
  readonly entries: Entry[] = [];
  readonly missing: string[] = [];
  readonly copied = { files: 0, bytes: 0 };
  private readonly before: Map<string, FileEntry>;

  constructor(
    private readonly home: Home,
    private readonly backup: string,
    private readonly previous: string | undefined,
  ) {
    this.before = new Map(filesOf(previous).map((entry) => [entry.path, entry]));
  }

  /** Stored files are written before their rows and never removed, so all that a snapshot names are there after it. */
  addBlobs(blobs: Census["blobs"]): void {
    for (const { sha256, size } of blobs) {
      const source = blobPath(this.home, sha256);
      if (this.reuse(sha256) || this.copy(source, size, sha256)) {
        const path = relative(this.home.root, source);
        this.entries.push({ type: "file", path, mode: 0o400, size, sha256, modified_ms: 0, changed_ms: 0 });
      } else this.missing.push(sha256);
    }
  }

  addFolders(): void {
    // One of these may be a link to another disk. Links inside them are kept as links.
    for (const name of FOLDERS) this.add(name, statSync(this.home.path(name), { throwIfNoEntry: false }));
  }

  private add(path: string, stats: Stats | undefined): void {
    const source = this.home.path(path);
    if (stats?.isFile()) this.addFile(path, stats);
    else if (stats?.isSymbolicLink()) this.entries.push({ type: "link", path, target: readlinkSync(source) });
    else if (stats?.isDirectory()) {
      const names = namesIn(source);
      if (names.length === 0) this.entries.push({ type: "folder", path });
      for (const name of names) this.add(join(path, name), lstatSync(join(source, name), { throwIfNoEntry: false }));
    }
  }

  private addFile(path: string, { size, mode, mtimeMs, ctimeMs }: Stats): void {
    const known = this.before.get(path);
    const unchanged = known?.size === size && known.changed_ms === ctimeMs && known.modified_ms === mtimeMs;
    const content = unchanged && this.reuse(known.sha256) ? known : this.copy(this.home.path(path), size);
    if (!content) return;
    const times = { modified_ms: mtimeMs, changed_ms: ctimeMs };
    this.entries.push({ type: "file", path, mode: mode & 0o777, size: content.size, sha256: content.sha256, ...times });
  }

  /** The earlier copy is read first, so that one that has decayed is not passed on from backup to backup. */
  private reuse(sha256: string): boolean {
    const target = objectPath(this.backup, sha256);
    if (existsSync(target)) return true;
    return this.previous !== undefined && linkIfIntact(objectPath(this.previous, sha256), target, sha256);
  }

  /** Null if the file has gone, or is not what was expected. */
  private copy(source: string, size: number, expected?: string): Content | null {
    const draft = join(this.backup, "incoming");
    requireRoom(this.backup, size);
    try {
      const content = copyFlushed(source, draft, 0o400);
      if (expected !== undefined && content.sha256 !== expected) return null;
      if (this.reuse(content.sha256)) return content;
      const target = objectPath(this.backup, content.sha256);
      makeFolder(dirname(target));
      renameSync(draft, target);
      this.copied.files += 1;
      this.copied.bytes += content.size;
      return content;
    } catch (error) {
      if (errorCode(error) === "ENOENT" && !existsSync(source)) return null;
      throw error;
    } finally {
      rmSync(draft, { force: true });
    }
  }
}

function filesOf(backup: string | undefined): FileEntry[] {
  try {
    return backup ? readListing(backup, readManifest(backup)).filter((entry) => entry.type === "file") : [];
  } catch {
    // A damaged backup must not keep a good one from being taken.
    return [];
  }
}
