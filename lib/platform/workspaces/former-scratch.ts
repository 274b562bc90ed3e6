// Release 0.1 kept scratch workspaces in the data folder. Their move may be killed at any step, and begun again.
import {
  chmodSync,
  existsSync,
  lstatSync,
  mkdirSync,
  realpathSync,
  renameSync,
  rmdirSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { basename, dirname, join } from "node:path";
import { copyTree, errorCode, namesIn } from "@/lib/platform/system/files";
import type { Home } from "@/lib/platform/system/home";
import { isReceipted, receiptOf, writeReceipt } from "./receipts";

/** Lies beside a folder from before it is copied to another disk until it is gone from this one. */
const MOVING = ".moving";

/** Moves all that it can. Once nothing is left, a link takes the old folder's place, so stored paths hold. */
export function moveFormerScratch(home: Home, onStuck: (path: string, error: unknown) => void): void {
  const { formerWorkspaces: former, workspaces } = home;
  if (!hasFormerFolder(home)) return;
  const attempt = (path: string, step: () => void): void => {
    try {
      step();
    } catch (error) {
      onStuck(path, error);
    }
  };
  for (const board of namesIn(former)) {
    const folder = join(former, board);
    if (!isFolder(folder)) attempt(folder, () => moveOne(folder, join(workspaces, board)));
    else {
      const names = new Set(namesIn(folder).map((name) => name.replace(/\.(made|moving)$/, "")));
      for (const name of names) attempt(join(folder, name), () => moveOneScratch(home, board, name));
      attempt(folder, () => namesIn(folder).length === 0 && rmdirSync(folder));
    }
  }
  if (namesIn(former).length > 0) return;
  attempt(former, () => {
    rmdirSync(former);
    symlinkSync(workspaces, former);
  });
}

/** Does nothing unless the workspace is still in the data folder. */
export function moveOneScratch(home: Home, board: string, name: string): void {
  const folder = join(home.formerWorkspaces, board);
  if (hasFormerFolder(home) && isFolder(folder)) moveOne(join(folder, name), join(home.workspaces, board, name));
}

function hasFormerFolder(home: Home): boolean {
  if (!isFolder(home.formerWorkspaces)) return false;
  home.createWorkFolders();
  return realpathSync(home.formerWorkspaces) !== realpathSync(home.workspaces);
}

function moveOne(from: string, to: string): void {
  const isCopying = existsSync(from + MOVING);
  if (isThere(from)) {
    // Another folder of that name is newer, and no reason to delete this one.
    if (isThere(to) && !isCopying) return;
    mkdirSync(dirname(to), { recursive: true });
    if (isCopying || !rename(from, to)) copyAndRemove(from, to);
  }
  for (const path of [receiptOf(from), from + MOVING]) rmSync(path, { force: true });
}

/** False if the two are on different disks. */
function rename(from: string, to: string): boolean {
  if (isReceipted(from)) writeReceipt(to, from);
  try {
    renameSync(from, to);
    return true;
  } catch (error) {
    if (errorCode(error) === "EXDEV") return false;
    throw error;
  }
}

function copyAndRemove(from: string, to: string): void {
  writeFileSync(from + MOVING, "");
  if (!isThere(to)) {
    const drafts = namesIn(dirname(to)).filter(
      (name) => name.startsWith(`${basename(to)}.`) && name.endsWith(".draft"),
    );
    for (const draft of drafts.map((name) => join(dirname(to), name))) {
      // If another process is still filling it, that one fails, and cannot take a part for the whole.
      renameSync(draft, `${draft}.draft`);
      remove(`${draft}.draft`);
    }
    copyTree(from, to);
  }
  if (isReceipted(from)) writeReceipt(to);
  remove(from);
}

/** Some tools, Go among them, leave read-only folders. */
function remove(path: string): void {
  if (isFolder(path)) {
    chmodSync(path, 0o700);
    for (const name of namesIn(path)) remove(join(path, name));
  }
  rmSync(path, { recursive: true, force: true });
}

function isThere(path: string): boolean {
  return lstatSync(path, { throwIfNoEntry: false }) !== undefined;
}

export function isFolder(path: string): boolean {
  return lstatSync(path, { throwIfNoEntry: false })?.isDirectory() === true;
}
