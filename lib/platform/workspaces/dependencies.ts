import { execFile } from "node:child_process";
import {
  existsSync,
  lchownSync,
  lstatSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  realpathSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { promisify } from "node:util";
import type { Git } from "./git";
import { fileStates, isDependencies } from "./working-files";

/** Where installers write a project's path: into scripts, an editable install's files, and links to packages. */
const HOLDS_PATHS = /^(\.?bin|@[^/]+|lib(64)?(\/[^/]+(\/site-packages)?)?)$/;
const SCRIPT_BYTES = 1024 * 1024;

/** Copies the installed packages of one checkout into another, so that they lead to the other's code. */
export async function copyDependencies(from: Git, to: string): Promise<string[]> {
  const folders = (await fileStates(from)).ignored.filter(
    (path) =>
      path.endsWith("/") &&
      isDependencies(from.cwd, path) &&
      existsSync(dirname(join(to, path))) &&
      !existsSync(join(to, path)),
  );
  const { uid, gid } = from.user;
  for (const path of folders) {
    const [source, copy] = [from.cwd, to].map((root) => join(root, path).replace(/\/$/, "")) as [string, string];
    try {
      await promisify(execFile)("cp", ["-a", source, copy], { uid, gid });
    } finally {
      // Even half a copy must not lead a gate back to the first checkout.
      if (existsSync(copy)) relocate(copy, "", [realpathSync(from.cwd), from.cwd], to);
    }
  }
  return folders;
}

function relocate(root: string, folder: string, origins: string[], to: string): void {
  // Latin-1 gives each byte back as it was.
  const bytesOf = (path: string): string => Buffer.from(path).toString("latin1");
  const moved = (text: string): string => origins.reduce((all, one) => all.split(bytesOf(one)).join(bytesOf(to)), text);
  for (const name of readdirSync(join(root, folder))) {
    const path = join(root, folder, name);
    const found = lstatSync(path);
    if (found.isDirectory() && HOLDS_PATHS.test(join(folder, name))) relocate(root, join(folder, name), origins, to);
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
