import {
  closeSync,
  cpSync,
  fsyncSync,
  linkSync,
  lstatSync,
  mkdirSync,
  openSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  watch,
  writeFileSync,
} from "node:fs";
import { dirname } from "node:path";
import { decodeLossily } from "@/lib/model/decode";
import { randomHex } from "./random";

export function errorCode(error: unknown): string | undefined {
  return (error as NodeJS.ErrnoException | undefined)?.code;
}

export function isOutOfSpace(error: unknown): boolean {
  return ["ENOSPC", "EDQUOT", "EFBIG"].includes(errorCode(error) ?? "");
}

/** Never refuses a file for its bytes. A file that a person writes goes through `decodeText`, which names a fault. */
export function readIfPresent(path: string): string | null {
  const bytes = bytesIfPresent(path);
  return bytes && decodeLossily(bytes);
}

export function bytesIfPresent(path: string): Buffer | null {
  try {
    return readFileSync(path);
  } catch (error) {
    if (errorCode(error) === "ENOENT") return null;
    throw error;
  }
}

/** Empty for a folder that is not there. */
export function namesIn(folder: string): string[] {
  try {
    return readdirSync(folder);
  } catch (error) {
    if (errorCode(error) === "ENOENT" || errorCode(error) === "ENOTDIR") return [];
    throw error;
  }
}

/** Calls back when a name in the folder changes. A notice can be lost, so the caller also looks on a slow timer. */
export function watchFolder(folder: string, onChange: () => void): () => void {
  try {
    mkdirSync(folder, { recursive: true });
    const watcher = watch(folder, { persistent: false }, onChange).on("error", () => watcher.close());
    return () => watcher.close();
  } catch {
    return () => {};
  }
}

/** Flushes a file, or a folder's list of names, to the disk. */
export function flush(path: string): void {
  const descriptor = openSync(path, "r");
  try {
    fsyncSync(descriptor);
  } finally {
    closeSync(descriptor);
  }
}

/** Readers see the old content or the new, never a part. */
export function writeAtomically(path: string, content: string, mode = 0o600): void {
  const draft = draftPath(path);
  try {
    writeFileSync(draft, content, { mode, flush: true });
    renameSync(draft, path);
  } catch (error) {
    rmSync(draft, { force: true });
    throw error;
  }
}

/** Makes a file appear whole, unless another process gets there first. */
export function createOnce(path: string, fill: (draft: string) => void): void {
  const draft = draftPath(path);
  try {
    fill(draft);
    flush(draft);
    linkSync(draft, path);
    flush(dirname(path));
  } catch (error) {
    if (errorCode(error) !== "EEXIST") throw error;
  } finally {
    rmSync(draft, { force: true });
  }
}

/** Copies a file or folder with its links as they are. It appears whole or not at all. */
export function copyTree(from: string, to: string): void {
  const draft = draftPath(to);
  const isData = (path: string): boolean => !lstatSync(path).isSocket() && !lstatSync(path).isFIFO();
  try {
    cpSync(from, draft, { recursive: true, verbatimSymlinks: true, preserveTimestamps: true, filter: isData });
    renameSync(draft, to);
  } finally {
    rmSync(draft, { recursive: true, force: true });
  }
}

/** Moves a file or folder, also to another disk. */
export function moveTree(from: string, to: string): void {
  try {
    renameSync(from, to);
  } catch (error) {
    if (errorCode(error) !== "EXDEV") throw error;
    copyTree(from, to);
    rmSync(from, { recursive: true, force: true });
  }
}

function draftPath(path: string): string {
  return `${path}.${randomHex(6)}.draft`;
}
