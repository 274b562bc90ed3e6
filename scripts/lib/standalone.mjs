// Turns Next's standalone output into dist/web: a folder that survives `npm pack` and runs on any machine.
import { cpSync, existsSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join, relative } from "node:path";
import { inRoot, root } from "./project.mjs";

/** Binaries of the machine that built it. The first two are installed with the package; sharp is not used. */
const NATIVE = /^node_modules\/(better-sqlite3|@deepseek-ai|sharp|@img)(\/|$)/;
/** Turbopack reaches each external package through a symlink named PACKAGE-HASH, and `npm pack` drops symlinks. */
const LINKS = ".next/node_modules";

/** @returns {void} */
export function assembleWeb() {
  const source = inRoot(".next/standalone");
  const draft = inRoot("dist/web.draft");
  rmSync(draft, { recursive: true, force: true });
  for (const part of [".next", "node_modules"]) {
    cpSync(join(source, part), join(draft, part), {
      recursive: true,
      filter: (path) => !NATIVE.test(relative(source, path)) && relative(source, path) !== LINKS && !isTrace(path),
    });
  }
  cpSync(inRoot(".next/static"), join(draft, ".next/static"), { recursive: true });
  if (existsSync(inRoot("public"))) cpSync(inRoot("public"), join(draft, "public"), { recursive: true });
  writeFileSync(join(draft, "package.json"), '{ "private": true }\n');

  const aliases = linkNames(join(source, LINKS));
  rewriteFiles(join(draft, ".next"), (text) =>
    aliases
      .reduce((result, alias) => result.replaceAll(alias, alias.replace(/-[0-9a-f]{16}$/, "")), text)
      .replaceAll(`"${root}"`, '"."')
      .replaceAll(`"${root}/`, '"./'),
  );
  rmSync(inRoot("dist/web"), { recursive: true, force: true });
  renameSync(draft, inRoot("dist/web"));
}

/** @param {string} path @returns {boolean} */
function isTrace(path) {
  return path.endsWith(".nft.json") || path.endsWith(".map");
}

/** @param {string} folder @returns {string[]} */
function linkNames(folder) {
  return (existsSync(folder) ? readdirSync(folder) : []).flatMap((name) =>
    name.startsWith("@") ? readdirSync(join(folder, name)).map((inner) => `${name}/${inner}`) : name,
  );
}

/** @param {string} folder @param {(text: string) => string} rewrite @returns {void} */
function rewriteFiles(folder, rewrite) {
  for (const entry of readdirSync(folder, { recursive: true, withFileTypes: true })) {
    const path = join(entry.parentPath, entry.name);
    // What is in static goes to browsers, under names that are hashes of the content.
    if (!entry.isFile() || !/\.(js|json)$/.test(entry.name) || path.startsWith(join(folder, "static"))) continue;
    const text = readFileSync(path, "utf8");
    const rewritten = rewrite(text);
    if (rewritten !== text) writeFileSync(path, rewritten);
  }
}
