// Remembers what each step was last run on, so that it runs again only when that has changed.
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";

/**
 * @param {string} base
 * @param {string[]} paths Files and folders under `base`. A missing one counts as empty.
 * @param {RegExp} [ignored]
 * @returns {string} A hash of their names and contents.
 */
export function hashOf(base, paths, ignored) {
  const hash = createHash("sha256");
  const visit = (/** @type {string} */ path) => {
    const stat = statSync(join(base, path), { throwIfNoEntry: false });
    if (!stat || ignored?.test(path)) return;
    if (stat.isFile()) hash.update(`${path}\0${stat.size}\0`).update(readFileSync(join(base, path)));
    else for (const name of readdirSync(join(base, path)).sort()) visit(`${path}/${name}`);
  };
  for (const path of paths) visit(path);
  return hash.digest("hex");
}

/** @param {string} stamp @returns {string | null} */
export function readStamp(stamp) {
  return existsSync(stamp) ? readFileSync(stamp, "utf8") : null;
}

/** @param {string} stamp @param {string} state @returns {void} */
export function writeStamp(stamp, state) {
  mkdirSync(dirname(stamp), { recursive: true });
  writeFileSync(stamp, state);
}

/**
 * Does the work unless the stamp holds this state. Work that is cut short leaves no stamp.
 * @param {string} stamp A file inside the work's output, so that deleting the output deletes it too.
 * @param {string} state
 * @param {() => Promise<void>} work
 * @returns {Promise<void>}
 */
export async function unlessFresh(stamp, state, work) {
  if (readStamp(stamp) === state) return;
  rmSync(stamp, { force: true });
  await work();
  writeStamp(stamp, state);
}
