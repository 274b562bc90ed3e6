import { lstatSync, mkdirSync, realpathSync, rmSync, statSync, writeFileSync } from "node:fs";
import { chmod, readdir, rm } from "node:fs/promises";
import { dirname, join } from "node:path";
import { errorCode, readIfPresent } from "@/lib/platform/system/files";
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
    mkdirSync(request.path, { recursive: true });
    return request.path;
  }
  const path = scratchPath(home, request);
  if (mkdirSync(path, { recursive: true }) !== undefined) writeFileSync(receiptOf(path), String(statSync(path).ino));
  if (lstatSync(path).isSymbolicLink()) throw new Error(`${path} has been replaced by a symbolic link`);
  return path;
}

/**
 * Removes a scratch workspace if it is the very folder that Muster made. The path comes from the card's id,
 * never from what is stored, and no symbolic link is followed on the way to it or inside it.
 */
export async function removeScratch(home: Home, place: CardPlace): Promise<boolean> {
  const path = scratchPath(home, place);
  const found = lstatSync(path, { throwIfNoEntry: false });
  if (!found || realpathSync(dirname(path)) !== join(realpathSync(home.workspaces), place.board)) return false;
  if (!found.isDirectory() || readIfPresent(receiptOf(path)) !== String(found.ino)) return false;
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

/**
 * The file that proves that Muster made a folder. It lies beside the folder, so that the worker starts in an empty one.
 */
function receiptOf(path: string): string {
  return `${path}.made`;
}
