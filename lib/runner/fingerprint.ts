import { createHash } from "node:crypto";
import { constants } from "node:fs";
import { lstat, readdir, readFile } from "node:fs/promises";
import { join } from "node:path";

const MAX_ENTRIES = 2000;
const MAX_READ_BYTES = 64 * 1024;
const SKIPPED = new Set([".git", "node_modules", ".venv", "__pycache__", ".worktrees"]);

/**
 * A digest that changes when a workspace's files do. It reads a bounded number of files, and is null if there are none.
 */
export async function fingerprintOf(root: string): Promise<string | null> {
  const hash = createHash("sha256");
  const paths = [root];
  let files = 0;
  for (const path of paths) {
    const stats = await lstat(path === root ? `${root}/.` : path).catch(() => null);
    if (stats?.isDirectory()) {
      const names = (await readdir(path).catch(() => [])).filter((name) => !SKIPPED.has(name)).sort();
      paths.push(...names.slice(0, Math.max(0, MAX_ENTRIES - paths.length)).map((name) => join(path, name)));
    } else if (stats?.isFile()) {
      files++;
      // A file's content is hashed where that is cheap, so that writing the same file again is not taken for progress.
      const flag = constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK;
      const content =
        stats.size <= MAX_READ_BYTES ? await readFile(path, { flag }).catch(() => "") : String(stats.mtimeMs);
      hash.update(`${path}\0${stats.size}\0`).update(content);
    }
  }
  return files > 0 ? hash.digest("hex") : null;
}
