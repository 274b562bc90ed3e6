// Synchronous throughout: a backup has a process to itself.
import { createHash } from "node:crypto";
import {
  closeSync,
  fchmodSync,
  fsyncSync,
  linkSync,
  mkdirSync,
  openSync,
  readSync,
  statfsSync,
  writeFileSync,
} from "node:fs";
import { dirname } from "node:path";
import { Refusal } from "@/lib/model/errors";
import { formatBytes } from "@/lib/model/format";

/** What a backup leaves free, so that it is never the one to fill the board's disk. */
const RESERVE_BYTES = 64 * 1024 * 1024;
const CHUNK_BYTES = 1024 * 1024;
let chunk: Buffer | undefined;

export interface Content {
  sha256: string;
  size: number;
}

function readThrough(path: string, consume?: (bytes: Buffer) => void): Content {
  chunk ??= Buffer.allocUnsafe(CHUNK_BYTES);
  const hash = createHash("sha256");
  const descriptor = openSync(path, "r");
  try {
    let size = 0;
    for (let read = readSync(descriptor, chunk); read > 0; read = readSync(descriptor, chunk)) {
      hash.update(chunk.subarray(0, read));
      consume?.(chunk.subarray(0, read));
      size += read;
    }
    return { sha256: hash.digest("hex"), size };
  } finally {
    closeSync(descriptor);
  }
}

export function contentOf(path: string): Content {
  return readThrough(path);
}

/** False for a file that is missing or unreadable, too. */
export function holds(path: string, sha256: string): boolean {
  try {
    return contentOf(path).sha256 === sha256;
  } catch {
    return false;
  }
}

/** Describes the bytes that were written, whatever happened to the source meanwhile. */
export function copyFlushed(source: string, target: string, mode: number): Content {
  makeFolder(dirname(target));
  const descriptor = openSync(target, "wx", 0o600);
  try {
    const content = readThrough(source, (bytes) => writeFileSync(descriptor, bytes));
    fchmodSync(descriptor, mode);
    fsyncSync(descriptor);
    return content;
  } finally {
    closeSync(descriptor);
  }
}

/** Gives a second name to a file, if it is intact and the file system can. */
export function linkIfIntact(source: string, target: string, sha256: string): boolean {
  if (!holds(source, sha256)) return false;
  makeFolder(dirname(target));
  try {
    linkSync(source, target);
    return true;
  } catch {
    return false;
  }
}

export function makeFolder(path: string): void {
  mkdirSync(path, { recursive: true, mode: 0o700 });
}

export function freeBytes(folder: string): number {
  const { bavail, bsize } = statfsSync(folder);
  return bavail * bsize;
}

export function requireRoom(folder: string, bytes: number): void {
  const [needed, free] = [bytes + RESERVE_BYTES, freeBytes(folder)];
  if (free >= needed) return;
  const amounts = `${formatBytes(free)} free, and this needs ${formatBytes(needed)}`;
  throw new Refusal("unavailable", `The disk that holds ${folder} has ${amounts}.`);
}
