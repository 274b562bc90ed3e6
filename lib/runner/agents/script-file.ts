import { chmodSync, closeSync, fchmodSync, mkdtempSync, openSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { holdFolder } from "@/lib/platform/system/bounds";

/**
 * Writes code for an agent to run, and gives its path. The worker can write to the run's folder, so the file is always
 * new, in a new folder: a link that is put in the place of either is never followed.
 */
export function layOutScript(runFolder: string, name: string, code: string): string {
  const parent = holdFolder({ root: runFolder }, runFolder);
  let folder: string;
  try {
    folder = join(runFolder, basename(mkdtempSync(join(parent.path, "script-"))));
  } finally {
    parent.release();
  }
  const held = holdFolder({ root: runFolder }, folder);
  try {
    const file = openSync(join(held.path, name), "wx");
    try {
      writeFileSync(file, code);
      fchmodSync(file, 0o644);
    } finally {
      closeSync(file);
    }
    chmodSync(held.path, 0o755);
  } finally {
    held.release();
  }
  return join(folder, name);
}
