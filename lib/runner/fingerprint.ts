import { createHash } from "node:crypto";
import { lstat, readdir } from "node:fs/promises";
import { join } from "node:path";
import { type Bounds, readWithin } from "@/lib/platform/system/bounds";
import { randomHex } from "@/lib/platform/system/random";

const MAX_ENTRIES = 20_000;
const MAX_READ = { files: 2000, bytes: 64 * 1024 };
const SKIPPED = new Set([".git", "node_modules", ".venv", "__pycache__", ".worktrees"]);

/**
 * A digest that changes when a workspace's files do, or null if there are none. A workspace that is too large to look
 * through gets a new one each time, since a card must not be halted for a lack of progress that nobody could see.
 */
export async function fingerprintOf(bounds: Bounds): Promise<string | null> {
  const hash = createHash("sha256");
  const paths = [bounds.root];
  let files = 0;
  for (const path of paths) {
    const stats = await lstat(path === bounds.root ? `${path}/.` : path).catch(() => null);
    if (stats?.isDirectory()) {
      const names = (await readdir(path).catch(() => [])).filter((name) => !SKIPPED.has(name)).sort();
      if (paths.length + names.length > MAX_ENTRIES) return randomHex(32);
      paths.push(...names.map((name) => join(path, name)));
    } else if (stats?.isFile()) {
      // A file's content is hashed where that is cheap, so that writing the same file again is not taken for progress.
      const isCheap = ++files <= MAX_READ.files && stats.size <= MAX_READ.bytes;
      hash.update(`${path}\0${stats.size}\0`).update((isCheap && contentOf(bounds, path)) || String(stats.mtimeMs));
    }
  }
  return files > 0 ? hash.digest("hex") : null;
}

function contentOf(bounds: Bounds, path: string): Buffer | null {
  try {
    return readWithin(bounds, path, MAX_READ.bytes);
  } catch {
    return null;
  }
}
