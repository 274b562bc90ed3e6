import {
  lchownSync,
  lstatSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";

/** Where installers write a project's path: into scripts, an editable install's files, and links to packages. */
const HOLDS_PATHS = /^(\.?bin|@[^/]+|lib(64)?(\/[^/]+(\/site-packages)?)?)$/;
const SCRIPT_BYTES = 1024 * 1024;

/** Rewrites the paths in a copy of installed packages. `moves` gives the new path of each old one. */
export function relocate(root: string, moves: Record<string, string>): void {
  // Latin-1 gives each byte back as it was.
  const bytesOf = (path: string): string => Buffer.from(path).toString("latin1");
  const places = new Map(Object.entries(moves).map(([from, to]) => [bytesOf(from), bytesOf(to)]));
  const origins = [...places.keys()].sort((a, b) => b.length - a.length).map((path) => path.replace(/\W/g, "\\$&"));
  // The path of a neighbour, such as shop-lib beside shop, stays.
  const pattern = new RegExp(`(?:${origins.join("|")})(?![\\w.-])`, "g");
  rewrite(root, "", (text) => text.replace(pattern, (path) => places.get(path) ?? path));
}

function rewrite(root: string, folder: string, moved: (text: string) => string): void {
  for (const name of readdirSync(join(root, folder))) {
    const path = join(root, folder, name);
    const found = lstatSync(path);
    if (found.isDirectory() && HOLDS_PATHS.test(join(folder, name))) rewrite(root, join(folder, name), moved);
    if (!found.isSymbolicLink() && !(found.isFile() && found.size < SCRIPT_BYTES)) continue;
    const text = found.isFile() ? readFileSync(path, "latin1") : readlinkSync(path, "latin1");
    if (text.includes("\0") || moved(text) === text) continue;
    const content = Buffer.from(moved(text), "latin1");
    rmSync(path);
    if (found.isFile()) writeFileSync(path, content, { mode: found.mode, flag: "wx" });
    else symlinkSync(content, path);
    if (process.getuid?.() === 0) lchownSync(path, found.uid, found.gid);
  }
}
