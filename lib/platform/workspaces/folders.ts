import { existsSync, lstatSync, mkdirSync, realpathSync, rmSync } from "node:fs";
import { chmod, readdir, rm } from "node:fs/promises";
import { dirname, join } from "node:path";
import { closedFolders, makeFolderOutside } from "@/lib/platform/system/bounds";
import { copyTree, errorCode } from "@/lib/platform/system/files";
import type { Home } from "@/lib/platform/system/home";
import { isFolder, moveOneScratch } from "./former-scratch";
import { isReceipted, receiptOf, writeReceipt } from "./receipts";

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
  home.createWorkFolders();
  if (!lstatSync(path, { throwIfNoEntry: false })) moveOneScratch(home, request.board, request.card);
  if (!lstatSync(path, { throwIfNoEntry: false })) {
    mkdirSync(dirname(path), { recursive: true });
    // The work folder changes with the data folder's path. It is a copy, since the other data folder may be in use.
    const stored = request.path?.endsWith(`/${request.card}`) && isReceipted(request.path) ? request.path : null;
    // A job or a conversation has no stored path, and the former folder may be a link to another disk.
    const earlier = stored ?? [join(home.formerWorkspaces, request.board, request.card)].find(isFolder);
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
  moveOneScratch(home, place.board, place.card);
  const path = scratchPath(home, place);
  const found = lstatSync(path, { throwIfNoEntry: false });
  if (!found || realpathSync(dirname(path)) !== join(realpathSync(home.workspaces), place.board)) return false;
  if (!isReceipted(path)) return false;
  await removeFolder(path);
  rmSync(receiptOf(path), { force: true });
  return true;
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
