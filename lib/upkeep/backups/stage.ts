// Turns a backup into a data folder, checking all of it on the way. A restore and a trial restore both do this.
import { existsSync, realpathSync, statSync, symlinkSync, utimesSync } from "node:fs";
import { dirname, join } from "node:path";
import { callOffLandings } from "@/lib/cards";
import { blobPath } from "@/lib/cards/attachments";
import { askToLook, loadRepository } from "@/lib/cards/repositories";
import { pauseWork } from "@/lib/fleet";
import { LOCAL_HOST, OWNER } from "@/lib/model/access";
import { messageOf } from "@/lib/model/errors";
import { UNDER_WAY } from "@/lib/model/repositories";
import { inWriteTransaction, type WriteContext } from "@/lib/platform/context";
import {
  addParts,
  copyDatabase,
  damageIn,
  disownProcesses,
  formatOf,
  isDamage,
  missingParts,
  takeCensus,
  upgradeCopy,
} from "@/lib/platform/db";
import { appendEvent } from "@/lib/platform/events";
import { backupsIn, MANIFEST, type Manifest, readManifest } from "@/lib/platform/system/backup-catalog";
import { errorCode } from "@/lib/platform/system/files";
import type { Home } from "@/lib/platform/system/home";
import { copyFlushed, holds, linkIfIntact, makeFolder, requireRoom } from "./disk";
import { BLOBS, DATABASE, type Entry, type FileEntry, objectPath, readListing, unsound } from "./listing";
import { type Site, withApp } from "./site";
import { databaseBytes } from "./write";

export interface Staged {
  /** Null for a backup of the database alone. */
  manifest: Manifest | null;
  cards: number;
  /** The files whose copy in the backup is missing or damaged. */
  damaged: string[];
  /** Those of them of which there is no whole copy elsewhere either. */
  lost: string[];
}

type Harm = Pick<Staged, "damaged" | "lost">;

interface StageOptions {
  /** How messages and the event name the backup. */
  called: string;
  /** Reads each file against its hash without writing it out, so that a trial needs room for the database only. */
  trial?: boolean;
}

export async function stage(site: Site, backup: string, into: Home, options: StageOptions): Promise<Staged> {
  const { called } = options;
  into.create();
  const manifest = statSync(backup).isDirectory() ? manifestOf(backup, called) : null;
  const source = manifest ? join(backup, DATABASE) : backup;
  if (!existsSync(source)) throw unsound(called, "its database is missing");
  if (statSync(source).size === 0) throw unsound(called, "its database is empty");
  requireRoom(into.root, databaseBytes(source));
  try {
    if (!manifest) copyDatabase(source, into.database);
    else if (copyFlushed(source, into.database, 0o600).sha256 !== manifest.database_sha256) {
      throw unsound(called, "its database has changed since it was written");
    }
  } catch (error) {
    if (!isDamage(error)) throw error;
    throw unsound(called, `its database is damaged (${messageOf(error)})`);
  }
  const [damage] = damageIn(into.database);
  if (damage) throw unsound(called, `its database is damaged (${damage})`);
  formatOf(into.database, called);

  const { rows, blobs } = takeCensus(into.database);
  let harm: Harm = { damaged: [], lost: [] };
  if (manifest) {
    const uneven = Object.keys(manifest.rows).find((table) => rows[table] !== manifest.rows[table]);
    if (uneven) throw unsound(called, `its table ${uneven} has ${rows[uneven]} rows, not ${manifest.rows[uneven]}`);
    const entries = readListing(backup, manifest);
    const accounted = new Set([
      ...entries.map(({ path }) => into.path(path)),
      ...manifest.missing.map((sha256) => blobPath(into, sha256)),
    ]);
    const absent = blobs.find(({ sha256 }) => !accounted.has(blobPath(into, sha256)));
    if (absent) throw unsound(called, `it lacks ${absent.filename}, of ${absent.cardId}`);
    const { damaged, lost } = unpack(site.home, backup, entries, into, options);
    const names = new Map(blobs.map((blob) => [blobPath(into, blob.sha256), `${blob.filename} of ${blob.cardId}`]));
    const named = (path: string): string => names.get(into.path(path)) ?? path;
    harm = { damaged: damaged.map(named), lost: lost.map(named) };
  }

  upgradeCopy(into.database);
  completeSchema(into.database, called);
  disownProcesses(into.database, site.clock.now());
  // A real restore does this last, once it knows which ids have been given out.
  if (options.trial) await halt(site, into, called);
  return { manifest, cards: rows.Card ?? 0, ...harm };
}

/** An index or a trigger follows from the schema, but the rows of a table are gone with it. */
function completeSchema(database: string, called: string): void {
  const parts = missingParts(database);
  const table = parts.find(({ type }) => type === "table");
  if (table) throw unsound(called, `its table ${table.name} is missing`);
  if (parts.length > 0) addParts(database, parts);
}

function manifestOf(backup: string, called: string): Manifest {
  try {
    return readManifest(backup);
  } catch (error) {
    if (errorCode(error) === "EACCES") throw error;
    if (!existsSync(join(backup, DATABASE))) throw unsound(called, "its database is missing");
    throw unsound(called, `its ${MANIFEST} is missing, damaged, or from a newer version of Muster`);
  }
}

function unpack(live: Home, backup: string, entries: Entry[], into: Home, { called, trial }: StageOptions): Harm {
  const harm: Harm = { damaged: [], lost: [] };
  let others: string[] | undefined;
  const wholeCopyOf = ({ path, sha256 }: FileEntry): string | undefined => {
    if (holds(objectPath(backup, sha256), sha256)) return objectPath(backup, sha256);
    harm.damaged.push(path);
    others ??= [...backupsIn(dirname(backup)), ...backupsIn(live.backups)].map((other) => other.path);
    return [live.path(path), ...others.map((other) => objectPath(other, sha256))].find((copy) => holds(copy, sha256));
  };
  const place = (entry: FileEntry): boolean => {
    const { path, sha256, size, mode, modified_ms } = entry;
    const [source, target] = [wholeCopyOf(entry), into.path(path)];
    if (trial || source === undefined) return source !== undefined;
    // A stored file never changes, so the old and the new folder can share it.
    if (path.startsWith(`${BLOBS}/`) && linkIfIntact(live.path(path), target, sha256)) return true;
    requireRoom(into.root, size);
    if (copyFlushed(source, target, mode).sha256 !== sha256)
      throw unsound(called, `${source} changed while it was read`);
    if (modified_ms > 0) utimesSync(target, modified_ms / 1000, modified_ms / 1000);
    return true;
  };
  for (const entry of entries) {
    if (entry.type === "file" && !place(entry)) harm.lost.push(entry.path);
    if (entry.type === "folder" && !trial) makeFolder(into.path(entry.path));
  }
  // Last, and never one below another, so that nothing is written through a link.
  const links = entries.filter((entry) => entry.type === "link");
  for (const { path } of trial ? [] : links) makeFolder(dirname(into.path(path)));
  for (const { path, target } of trial ? [] : links) {
    if (realpathSync(dirname(into.path(path))) !== join(realpathSync(into.root), dirname(path))) {
      throw unsound(called, `${path} lies below a link`);
    }
    symlinkSync(target, into.path(path));
  }
  return harm;
}

/**
 * Work that was done after the backup looks undone in it, so nothing starts until a person has had a look.
 * Returns the cards that were running, and are queued again.
 */
export function halt(site: Site, home: Home, called: string): Promise<string[]> {
  return withApp(site, home, (app) =>
    inWriteTransaction({ app, actor: OWNER }, async (ctx) => {
      const running = async (): Promise<string[]> =>
        (await ctx.db.card.findMany({ where: { status: "running" }, select: { id: true } })).map(({ id }) => id);
      const before = await running();
      await appendEvent(ctx, { kind: "fleet_restored", payload: { backup: called } });
      const reason = "a backup was restored, so work that was done after it would run again";
      await pauseWork.run(ctx, { all: true, now: true, reason }, undefined);
      await haltRepositories(ctx);
      const still = new Set(await running());
      return before.filter((id) => !still.has(id));
    }),
  );
}

/** No pause holds a landing, and its approval may have been taken back since. On a new machine, places may be gone. */
async function haltRepositories(ctx: WriteContext): Promise<void> {
  await callOffLandings(ctx, UNDER_WAY);
  await ctx.db.chore.deleteMany();
  for (const { repoName } of await ctx.db.direct.all("Place", { host: LOCAL_HOST }))
    await askToLook(ctx, await loadRepository(ctx, repoName), LOCAL_HOST);
}
