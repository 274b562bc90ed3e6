import {
  cpSync,
  existsSync,
  lchownSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  realpathSync,
  rmSync,
  statSync,
} from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { holdFolder } from "@/lib/platform/system/bounds";
import { isWithin } from "@/lib/platform/system/paths";
import type { Git } from "./git";
import { giveTo } from "./git-folder";
import { relocate } from "./relocate";
import type { Store } from "./store";

const CACHES = /(^|\/)(__pycache__|\.DS_Store|\.husky\/_)\/?$/;

export interface FileStates {
  changed: string[];
  /** A folder's name ends in a slash. */
  untracked: string[];
  ignored: string[];
}

export async function fileStates(git: Git, untracked: "normal" | "all" = "normal"): Promise<FileStates> {
  const options = ["--porcelain", "-z", "--no-renames", "--ignored=matching", "--ignore-submodules=none"];
  const entries = await git.lines("status", ...options, `--untracked-files=${untracked}`);
  const paths = (fits: (entry: string) => boolean): string[] => entries.filter(fits).map((entry) => entry.slice(3));
  return {
    changed: paths((entry) => !/^[?!]/.test(entry)),
    untracked: paths((entry) => entry.startsWith("?")),
    ignored: foldCaches(
      git.cwd,
      paths((entry) => entry.startsWith("!")),
    ),
  };
}

/** Git lists the contents of a folder that ignores itself, as those of uv and pytest do, and not the folder. */
function foldCaches(root: string, ignored: string[]): string[] {
  const folders = ignored.flatMap((path) => /^(.+\/)\.gitignore$/s.exec(path)?.[1] ?? []);
  const caches = folders.filter((folder) => isCache(root, folder));
  return [...new Set(ignored.map((path) => caches.find((cache) => path.startsWith(cache)) ?? path))];
}

/**
 * The files that git calls changed though they are the very bytes that it has stored, because they were committed before
 * an attribute asked for other line ends or for LFS. Whether git notices them depends on their timestamps.
 */
export async function merelyUnconverted(git: Git): Promise<{ path: string; mode: string; blob: string }[]> {
  const entries = await git.lines("status", "--porcelain=v2", "-z", "--no-renames", "--untracked-files=no");
  const files = entries.flatMap((entry) => {
    const [, mode = "", blob = "", path] = /^1 .M N\S+ \d+ (100\d+) \1 \w+ (\w+) (.+)$/.exec(entry) ?? [];
    return path === undefined ? [] : { path, mode, blob };
  });
  if (files.length === 0) return [];
  const list = files.map(({ path }) => `./${path}\n`).join("");
  const hashes = (await git.feed(list, "hash-object", "--no-filters", "--stdin-paths")).split("\n");
  return files.filter(({ blob }, at) => hashes[at] === blob);
}

export function isClean({ changed, untracked }: FileStates): boolean {
  return changed.length + untracked.length === 0;
}

/** What a tool can make again. Many mark their folders so, by the Cache Directory Tagging Specification. */
export function isCache(root: string, path: string): boolean {
  return CACHES.test(path) || isDependencies(root, path) || existsSync(join(root, path, "CACHEDIR.TAG"));
}

export function isDependencies(root: string, path: string): boolean {
  return /^node_modules$|\.egg-info$/.test(basename(path)) || existsSync(join(root, path, "pyvenv.cfg"));
}

/**
 * Copies the ignored files that the repository lists, such as `.env`, into a new checkout, which will lie at `finalPath`.
 * Returns those that are missing.
 */
export async function copyListedFiles(store: Store, git: Git, finalPath: string): Promise<string[]> {
  const missing: string[] = [];
  for (const path of store.brief.copy) {
    const clone = store.place?.git.cwd;
    const source = clone && join(clone, path);
    const copy = join(git.cwd, path);
    if (!clone || !source || !existsSync(source)) missing.push(path);
    // A tracked file is the commit's to give, and a link in the commit must not lead the copy out of the checkout.
    else if (!lstatSync(copy, { throwIfNoEntry: false }) && makeFolderWithin(git, dirname(copy))) {
      if (isDependencies(clone, path) && statSync(source).isDirectory()) {
        // Their links and editable installs must lead to the card's code, and their scripts must not run the person's.
        const real = realpathSync(source);
        cpSync(real, copy, { recursive: true, verbatimSymlinks: true });
        relocate(copy, { [real]: resolve(finalPath, path), [realpathSync(clone)]: finalPath, [clone]: finalPath });
      } else cpSync(source, copy, { recursive: true, dereference: true });
      if (lstatSync(copy).isDirectory()) giveTo(git.user, copy);
      else if (git.user.uid !== undefined) lchownSync(copy, git.user.uid, git.user.gid ?? 0);
    }
  }
  return missing;
}

function makeFolderWithin(git: Git, folder: string): boolean {
  if (existsSync(folder)) return isWithin(realpathSync(git.cwd), realpathSync(folder));
  if (lstatSync(folder, { throwIfNoEntry: false }) || !makeFolderWithin(git, dirname(folder))) return false;
  mkdirSync(folder);
  giveTo(git.user, folder);
  return true;
}

/** Removes the lock files of a git that was killed. No git may be running in that repository. */
export function removeLocks(checkout: string, folder = ".git"): void {
  const held = holdFolder({ root: checkout }, folder);
  try {
    for (const entry of readdirSync(held.path, { withFileTypes: true })) {
      if (entry.isDirectory() && entry.name !== "objects" && entry.name !== "lfs")
        removeLocks(checkout, join(folder, entry.name));
      else if (entry.isFile() && entry.name.endsWith(".lock")) rmSync(join(held.path, entry.name), { force: true });
    }
  } finally {
    held.release();
  }
}
