import { lstatSync, statSync, writeFileSync } from "node:fs";
import { readIfPresent } from "@/lib/platform/system/files";

/**
 * The file that proves that Muster made a folder. It lies beside the folder, so that the worker starts in an empty one.
 */
export function receiptOf(path: string): string {
  return `${path}.made`;
}

/** `folder` is given if it is about to be renamed to `path`. */
export function writeReceipt(path: string, folder = path): void {
  writeFileSync(receiptOf(path), String(statSync(folder).ino));
}

export function isReceipted(path: string): boolean {
  const found = lstatSync(path, { throwIfNoEntry: false });
  return found?.isDirectory() === true && readIfPresent(receiptOf(path)) === String(found.ino);
}
