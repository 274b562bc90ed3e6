// What a kill, or the removal of a repository, leaves in the work folder. Links are never followed.
import { existsSync, lstatSync, readdirSync, renameSync, rmdirSync } from "node:fs";
import { basename, join } from "node:path";
import { readWithin, removeWithin } from "@/lib/platform/system/bounds";
import { systemClock } from "@/lib/platform/system/clock";
import { errorCode, namesIn, readIfPresent, writeAtomically } from "@/lib/platform/system/files";
import type { Home } from "@/lib/platform/system/home";
import { isAlive, type ProcessIdentity } from "@/lib/platform/system/processes";
import { ALTERNATES_BYTES } from "./checkout";
import { removeFolder } from "./folders";

/** Younger things may belong to work that began after the server answered. */
const LEAST_AGE_MS = 86_400_000;
const CHECK = /^(t_\w+)(?:-landing)?(?:\.made|\.draft)?$/;
const DRAFT = /^(t_\w+)\.draft$/;
const STORE = /^([0-9a-f]{16})\.git$/;
const STORE_DRAFT = /^[0-9a-f]{16}\.git\.[0-9a-f]{12}$/;
const BUNDLE = /^[0-9a-f]{12}\.bundle(?:\.lock)?$/;
const KEPT = /^(\d+)\.kept$/;
const DOOMED = ".removed";

interface Owners {
  cards: string[];
  /** The keys of repositories. */
  stores: string[];
}

/** Processes that are `kept` can still write there, and their temporary folder stays until they have ended. */
export async function removeRunFolder(folder: string, kept: ProcessIdentity[] = []): Promise<void> {
  if (!existsSync(folder)) return;
  if (kept.length === 0 || !existsSync(join(folder, "tmp"))) {
    await removeWithin({ root: folder }, ".");
    return rmdirSync(folder);
  }
  writeAtomically(`${folder}.kept`, JSON.stringify(kept));
  for (const name of namesIn(folder)) if (name !== "tmp") await removeWithin({ root: folder }, ".", name);
}

/** `unused` tells which of the cards that are asked about are idle, and which of the stores are of no repository. */
export async function removeLeftovers(home: Home, unused: (asked: Owners) => Promise<Owners>): Promise<void> {
  for (const { path, owner } of named(home.runs, KEPT)) {
    if ((JSON.parse(readIfPresent(path) ?? "[]") as ProcessIdentity[]).some(isAlive)) continue;
    await removeRunFolder(join(home.runs, owner));
    await removeFolder(path);
  }
  const ofCards = [...named(home.checks, CHECK), ...within(home.checkouts).flatMap((board) => named(board, DRAFT))];
  const stores = named(home.stores, STORE);
  const ownerless = [...named(home.stores, STORE_DRAFT), ...stores.flatMap(({ path }) => named(path, BUNDLE))];
  const old = (found: Found[]): Found[] => found.filter(({ path }) => isOld(path));
  const asked = { cards: old(ofCards).map(({ owner }) => owner), stores: old(stores).map(({ owner }) => owner) };
  const idle = asked.cards.length + asked.stores.length > 0 ? await unused(asked) : asked;

  async function remove({ path }: Found): Promise<void> {
    if (!isOld(path)) return;
    // Under its own name it is whole or gone, whoever comes for it meanwhile.
    await removeFolder(path + DOOMED);
    renameSync(path, path + DOOMED);
    await removeFolder(path + DOOMED);
  }
  for (const found of [...ownerless, ...ofCards.filter(({ owner }) => idle.cards.includes(owner))]) await remove(found);
  for (const store of stores) if (idle.stores.includes(store.owner) && !isBorrowed(home, store)) await remove(store);
}

interface Found {
  path: string;
  owner: string;
}

/** It also finds what an earlier removal did not finish. */
function named(folder: string, pattern: RegExp): Found[] {
  return within(folder).flatMap((path) => {
    const match = pattern.exec(basename(path).replace(/(\.removed)+$/, ""));
    return match ? { path, owner: match[1] ?? "" } : [];
  });
}

function within(folder: string): string[] {
  if (!lstatSync(folder, { throwIfNoEntry: false })?.isDirectory()) return [];
  const entries = readdirSync(folder, { withFileTypes: true });
  return entries.filter((entry) => !entry.isSymbolicLink()).map(({ name }) => join(folder, name));
}

/** A file's time is by the machine's clock, whichever clock Muster runs on. */
function isOld(path: string): boolean {
  const stats = lstatSync(path, { throwIfNoEntry: false });
  return stats !== undefined && systemClock.now().getTime() - stats.mtimeMs > LEAST_AGE_MS;
}

function isBorrowed(home: Home, { owner: key }: Found): boolean {
  const boards = existsSync(home.checkouts)
    ? readdirSync(home.checkouts).map((name) => join(home.checkouts, name))
    : [];
  // A board's folder that has become a link hides its checkouts.
  if (boards.some((board) => lstatSync(board).isSymbolicLink())) return true;
  const folders = [...boards.flatMap(within), ...within(home.checks)].filter((path) => lstatSync(path).isDirectory());
  const gitDirs = folders.flatMap((folder) => (folder.endsWith(".lost") ? within(folder) : join(folder, ".git")));
  return gitDirs.some((gitDir) => {
    try {
      return readWithin({ root: gitDir }, "objects/info/alternates", ALTERNATES_BYTES).includes(`/${key}.git/`);
    } catch (error) {
      return errorCode(error) !== "ENOENT";
    }
  });
}
