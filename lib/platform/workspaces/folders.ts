import {
  existsSync,
  lstatSync,
  mkdirSync,
  realpathSync,
  rmdirSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { chmod, readdir, rm } from "node:fs/promises";
import { dirname, join } from "node:path";
import { closedFolders, makeFolderOutside } from "@/lib/platform/system/bounds";
import { copyTree, errorCode, moveTree, namesIn, readIfPresent } from "@/lib/platform/system/files";
import type { Home } from "@/lib/platform/system/home";

interface CardPlace {
  board: string;
  card: string;
}

export interface WorkspaceRequest extends CardPlace {
  kind: string;
  path: string | null;
}

function scratchPath(home: Home, { board, card }: CardPlace): string {
  return join(home.workspaces, board, card);
}

/** Returns the folder that the worker runs in, making it if need be. */
export function prepareWorkspace(home: Home, request: WorkspaceRequest): string {
  if (request.kind === "dir" && request.path) {
    if (!existsSync(request.path)) makeFolderOutside(closedFolders(home), request.path);
    return request.path;
  }
  const path = scratchPath(home, request);
  moveFormerScratch(home);
  home.createWorkFolders();
  if (!lstatSync(path, { throwIfNoEntry: false })) {
    mkdirSync(dirname(path), { recursive: true });
    // The work folder changes with the data folder's path. It is a copy, since the other data folder may be in use.
    const earlier = request.path?.endsWith(`/${request.card}`) && isReceipted(request.path) ? request.path : null;
    if (earlier) copyTree(earlier, path);
    else mkdirSync(path, { recursive: true });
    writeReceipt(path);
  }
  if (lstatSync(path).isSymbolicLink()) throw new Error(`${path} has been replaced by a symbolic link`);
  return path;
}

/**
 * Removes a scratch workspace if it is the very folder that Muster made. The path comes from the card's id,
 * never from what is stored, and no symbolic link is followed on the way to it or inside it.
 */
export async function removeScratch(home: Home, place: CardPlace): Promise<boolean> {
  moveFormerScratch(home);
  const path = scratchPath(home, place);
  const found = lstatSync(path, { throwIfNoEntry: false });
  if (!found || realpathSync(dirname(path)) !== join(realpathSync(home.workspaces), place.board)) return false;
  if (!isReceipted(path)) return false;
  await removeFolder(path);
  rmSync(receiptOf(path), { force: true });
  return true;
}

/** Moves the scratch workspaces of release 0.1 out of the data folder. A link takes their place, so stored paths hold. */
export function moveFormerScratch(home: Home): void {
  const { formerWorkspaces: former, workspaces } = home;
  if (former === workspaces || !lstatSync(former, { throwIfNoEntry: false })?.isDirectory()) return;
  home.createWorkFolders();
  for (const board of namesIn(former)) {
    const [from, to] = [join(former, board), join(workspaces, board)];
    if (!lstatSync(from).isDirectory()) {
      if (!existsSync(to)) moveTree(from, to);
      continue;
    }
    mkdirSync(to, { recursive: true });
    for (const name of namesIn(from).filter((one) => !one.endsWith(".made") && !existsSync(join(to, one)))) {
      const wasOurs = isReceipted(join(from, name));
      moveTree(join(from, name), join(to, name));
      if (wasOurs) writeReceipt(join(to, name));
    }
    const left = namesIn(from);
    if (left.every((name) => name.endsWith(".made"))) rmSync(from, { recursive: true, force: true });
  }
  if (namesIn(former).length > 0) return;
  rmdirSync(former);
  symlinkSync(workspaces, former);
}

export async function removeFolder(path: string): Promise<void> {
  await rm(path, { recursive: true, force: true }).catch(async (error: unknown) => {
    if (errorCode(error) !== "EACCES") throw error;
    await unlockFolders(path);
    await rm(path, { recursive: true, force: true });
  });
}

/** Some tools, Go among them, leave read-only folders, from which not even their owner can delete. */
async function unlockFolders(path: string): Promise<void> {
  await chmod(path, 0o700);
  for (const entry of await readdir(path, { withFileTypes: true })) {
    if (entry.isDirectory()) await unlockFolders(join(path, entry.name));
  }
}

/**
 * The file that proves that Muster made a folder. It lies beside the folder, so that the worker starts in an empty one.
 */
function receiptOf(path: string): string {
  return `${path}.made`;
}

function writeReceipt(path: string): void {
  writeFileSync(receiptOf(path), String(statSync(path).ino));
}

function isReceipted(path: string): boolean {
  const found = lstatSync(path, { throwIfNoEntry: false });
  return found?.isDirectory() === true && readIfPresent(receiptOf(path)) === String(found.ino);
}
