import { execFile } from "node:child_process";
import { cpSync, existsSync, lchownSync, lstatSync, mkdirSync, readdirSync, realpathSync, rmSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { promisify } from "node:util";
import { isWithin } from "@/lib/platform/system/paths";
import type { Git } from "./git";
import { giveTo } from "./git-folder";
import type { Store } from "./store";

const CACHES = ["node_modules", "__pycache__", ".DS_Store"];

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
    ignored: paths((entry) => entry.startsWith("!")),
  };
}

export function isClean({ changed, untracked }: FileStates): boolean {
  return changed.length + untracked.length === 0;
}

/** What a tool can make again. Many mark their folders so, by the Cache Directory Tagging Specification. */
export function isCache(root: string, path: string): boolean {
  return CACHES.includes(basename(path)) || isDependencies(root, path) || existsSync(join(root, path, "CACHEDIR.TAG"));
}

function isDependencies(root: string, path: string): boolean {
  return basename(path) === "node_modules" || existsSync(join(root, path, "pyvenv.cfg"));
}

/** Copies the installed packages of one checkout into another. Links among them are relative, so they lead to the other's code. */
export async function copyDependencies(from: Git, to: string): Promise<string[]> {
  const folders = (await fileStates(from)).ignored.filter(
    (path) =>
      path.endsWith("/") &&
      isDependencies(from.cwd, path) &&
      existsSync(dirname(join(to, path))) &&
      !existsSync(join(to, path)),
  );
  const { uid, gid } = from.user;
  for (const path of folders) {
    const [source, copy] = [from.cwd, to].map((root) => join(root, path).replace(/\/$/, "")) as [string, string];
    await promisify(execFile)("cp", ["-a", source, copy], { uid, gid });
  }
  return folders;
}

/** Copies the ignored files that the repository lists, such as `.env`, into a new checkout. Returns those that are missing. */
export async function copyListedFiles(store: Store, git: Git): Promise<string[]> {
  const missing: string[] = [];
  for (const path of store.brief.copy) {
    const source = store.place && join(store.place.git.cwd, path);
    const copy = join(git.cwd, path);
    if (!source || !existsSync(source)) missing.push(path);
    // A tracked file is the commit's to give, and a link in the commit must not lead the copy out of the checkout.
    else if (!lstatSync(copy, { throwIfNoEntry: false }) && makeFolderWithin(git, dirname(copy))) {
      cpSync(source, copy, { recursive: true, dereference: true });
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
export function removeLocks(gitDir: string): void {
  for (const entry of readdirSync(gitDir, { withFileTypes: true })) {
    const path = join(gitDir, entry.name);
    if (entry.isDirectory() && entry.name !== "objects" && entry.name !== "lfs") removeLocks(path);
    else if (entry.isFile() && entry.name.endsWith(".lock")) rmSync(path, { force: true });
  }
}
