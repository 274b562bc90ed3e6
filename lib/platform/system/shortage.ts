// What a machine can run out of: disk, file descriptors, memory and processes. None of it is a card's doing.
import { accessSync, closeSync, constants, openSync, statfsSync } from "node:fs";
import { devNull } from "node:os";
import { errorCode, isOutOfSpace } from "./files";

/** A start takes eight for a moment. The rest are for the reports of workers that are running. */
const SPARE_DESCRIPTORS = 12;
/** A program that fails for want of room often removes what it had written, so a full disk need not show zero. */
const SPARE_BYTES = 8 * 1024 * 1024;

const CAUSES: Record<string, string> = {
  EMFILE: "Muster has run out of file descriptors (see `ulimit -n`)",
  ENFILE: "The machine has run out of file descriptors",
  ENOMEM: "The machine has run out of memory",
  EAGAIN: "The machine allows no more processes (see `ulimit -u`)",
};

let latest: { cause: string } | null = null;

/** Says what has run out, if that is why something failed, and remembers it for `watchForShortage`. */
export function noteShortage(error: unknown): string | null {
  const code = errorCode(error) ?? "";
  const cause = isOutOfSpace(error) || code === "SQLITE_FULL" ? "A disk is full" : (CAUSES[code] ?? null);
  if (cause) latest = { cause };
  return cause;
}

export function isShortage(error: unknown): boolean {
  return noteShortage(error) !== null;
}

/** Returns a function that says what this process has run out of since, even if there is enough again. */
export function watchForShortage(): () => string | null {
  const before = latest;
  return () => (latest === before ? null : (latest?.cause ?? null));
}

/** Throws as the system would, but early enough that what is running already can go on. */
export function requireDescriptors(): void {
  const error = tryDescriptors();
  if (noteShortage(error)) throw error;
}

/** What is short at this moment, for work in these folders. */
export function presentShortage(folders: readonly string[]): string | null {
  const full = folders.find(isFull);
  return full ? `The disk that holds ${full} is full` : (CAUSES[errorCode(tryDescriptors()) ?? ""] ?? null);
}

function tryDescriptors(): unknown {
  const opened: number[] = [];
  try {
    while (opened.length < SPARE_DESCRIPTORS) opened.push(openSync(devNull, "r"));
    return null;
  } catch (error) {
    return error;
  } finally {
    for (const descriptor of opened) closeSync(descriptor);
  }
}

function isFull(folder: string): boolean {
  try {
    // A read-only file system has no room either, and never will.
    accessSync(folder, constants.W_OK);
    const { blocks, bsize, bfree, bavail, files, ffree } = statfsSync(folder);
    const free = (process.getuid?.() === 0 ? bfree : bavail) * bsize;
    // Some file systems count no blocks, or no files.
    return (blocks * bsize > 2 * SPARE_BYTES && free < SPARE_BYTES) || (files > 0 && ffree === 0);
  } catch {
    return false;
  }
}
