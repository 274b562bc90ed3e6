import { chmodSync, mkdtempSync, writeFileSync } from "node:fs";
import { join } from "node:path";

/**
 * Writes code for an agent to run, and gives its path. The run's folder may be another user's, so the file is always
 * new, in a new folder: a link left in its place is never followed.
 */
export function layOutScript(runFolder: string, name: string, code: string): string {
  const folder = mkdtempSync(join(runFolder, "script-"));
  const path = join(folder, name);
  writeFileSync(path, code, { flag: "wx" });
  chmodSync(path, 0o644);
  chmodSync(folder, 0o755);
  return path;
}
