// Muster itself is not confined, so it must never follow a worker's link. Whatever it opens in a folder that a worker
// can write is opened once, here, and judged by its descriptor: a name can be swapped between any two looks at it.
import {
  closeSync,
  constants,
  existsSync,
  fstatSync,
  mkdirSync,
  openSync,
  readlinkSync,
  readSync,
  realpathSync,
} from "node:fs";
import { chmod, readdir, rmdir, unlink } from "node:fs/promises";
import { basename, dirname, join, resolve } from "node:path";
import { formatBytes } from "@/lib/model/format";
import type { Home } from "./home";
import { isWithin } from "./paths";

const IS_LINUX = process.platform === "linux";
/** Node names neither flag. Linux's finds a file without opening it, and that of macOS refuses a link at any step. */
const O_PATH = 0o10000000;
const O_NOFOLLOW_ANY = 0x20000000;

export interface Bounds {
  root: string;
  /**
   * Given for a folder that a person chose, which may be a link and may hold anything: the places that stay shut even
   * so. Without it, the folder is one that Muster made, and a link in its place leads out of bounds.
   */
  closed?: string[];
}

export class OutOfBounds extends Error {
  /** `fault` goes on from the path's name: "is not a regular file". */
  constructor(
    path: string,
    readonly fault: string,
  ) {
    super(`${path} ${fault}`);
  }
}

/** What no worker may have Muster read for it. `/proc` holds the environment of Muster's own processes. */
export function closedFolders(home: Home): string[] {
  return [home.root, ...home.workFolders, "/proc"];
}

/** Makes a folder that a card names, unless a link on the way to it leads to a place that is closed. */
export function makeFolderOutside(closed: string[], path: string): void {
  const isThere = existsSync(path);
  if (!isThere) makeFolderOutside(closed, dirname(path));
  const held = holdFolder({ root: "/", closed }, isThere ? path : dirname(path));
  try {
    if (!isThere) mkdirSync(join(held.path, basename(path)), { recursive: true });
  } finally {
    held.release();
  }
}

export function realRoot({ root, closed }: Bounds): string {
  return closed ? realpathSync(root) : join(realpathSync(dirname(root)), basename(root));
}

/** Opens a regular file. Links are followed as long as they end within the bounds. */
export function openWithin(bounds: Bounds, path: string): number {
  const found = pin(bounds, path);
  try {
    if (!fstatSync(found.descriptor).isFile()) throw new OutOfBounds(path, "is not a regular file");
    return openSync(found.path, constants.O_RDONLY | constants.O_NONBLOCK | (IS_LINUX ? 0 : O_NOFOLLOW_ANY));
  } finally {
    closeSync(found.descriptor);
  }
}

export function readWithin(bounds: Bounds, path: string, maxBytes: number): Buffer {
  const descriptor = openWithin(bounds, path);
  try {
    const { size } = fstatSync(descriptor);
    if (size > maxBytes) throw new OutOfBounds(path, `is over the limit of ${formatBytes(maxBytes)}`);
    const bytes = Buffer.alloc(size);
    return bytes.subarray(0, readSync(descriptor, bytes));
  } finally {
    closeSync(descriptor);
  }
}

export interface HeldFolder {
  /** On Linux it leads to this very folder until `release`, whatever becomes of the folder's name. */
  path: string;
  release(): void;
}

/** For making or removing the names in a folder. */
export function holdFolder(bounds: Bounds, path: string): HeldFolder {
  const found = pin(bounds, path);
  const release = (): void => closeSync(found.descriptor);
  if (fstatSync(found.descriptor).isDirectory()) return { path: found.path, release };
  release();
  throw new OutOfBounds(path, "is not a folder");
}

/** Empties a folder, or removes `only` one name from it, even while a worker's processes move things about in there. */
export async function removeWithin(bounds: Bounds, folder: string, only?: string): Promise<void> {
  const held = holdFolder(bounds, folder);
  try {
    if (only === undefined) await chmod(held.path, 0o700);
    for (const entry of await readdir(held.path, { withFileTypes: true })) {
      if (only !== undefined && entry.name !== only) continue;
      if (entry.isDirectory()) await removeWithin(bounds, join(folder, entry.name));
      await (entry.isDirectory() ? rmdir : unlink)(join(held.path, entry.name));
    }
  } finally {
    held.release();
  }
}

function pin(bounds: Bounds, given: string): { descriptor: number; path: string } {
  const path = resolve(bounds.root, given);
  if (!IS_LINUX) {
    const real = realpathSync(path);
    requireWithin(bounds, given, real);
    return { descriptor: openSync(real, constants.O_NONBLOCK | O_NOFOLLOW_ANY), path: real };
  }
  const descriptor = openSync(path, O_PATH);
  const pinned = `/proc/self/fd/${descriptor}`;
  try {
    requireWithin(bounds, given, readlinkSync(pinned));
    return { descriptor, path: pinned };
  } catch (error) {
    closeSync(descriptor);
    throw error;
  }
}

function requireWithin(bounds: Bounds, path: string, real: string): void {
  if (!real.startsWith("/") || !isWithin(realRoot(bounds), real))
    throw new OutOfBounds(path, `leads out of ${bounds.root}`);
  if (bounds.closed?.some((folder) => isWithin(realOrGiven(folder), real)))
    throw new OutOfBounds(path, "lies among Muster's own files");
}

function realOrGiven(path: string): string {
  try {
    return realpathSync(path);
  } catch {
    return path;
  }
}
