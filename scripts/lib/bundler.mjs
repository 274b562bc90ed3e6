import { chmodSync, mkdirSync, renameSync, writeFileSync } from "node:fs";
import { basename, dirname } from "node:path";
import { root } from "./project.mjs";

const ENTRY_POINTS = {
  muster: "lib/cli/main.ts",
  workers: "workers/main.ts",
  web: "lib/server/web-main.ts",
  prepare: "lib/server/prepare-main.ts",
};

// The CommonJS packages in a bundle still call require() for Node's own modules.
const BANNER = `#!/usr/bin/env node
import { createRequire as createBundleRequire } from "node:module";
const require = createBundleRequire(import.meta.url);`;

/**
 * Entries and chunks share one folder, so code in any of them finds the others beside itself.
 * @param {string} outdir
 * @returns {import("esbuild").BuildOptions & { write: false }}
 */
export function bundleOptions(outdir) {
  return {
    absWorkingDir: root,
    entryPoints: ENTRY_POINTS,
    outdir,
    chunkNames: "chunk-[hash]",
    outExtension: { ".js": ".mjs" },
    bundle: true,
    splitting: true,
    format: "esm",
    platform: "node",
    target: "node20.19",
    external: ["better-sqlite3"],
    banner: { js: BANNER },
    logLevel: "warning",
    write: false,
  };
}

/**
 * Replaces each file whole, chunks before entries, so that a Muster that is running or starting loads no half.
 * @param {import("esbuild").OutputFile[]} files
 * @returns {void}
 */
export function writeBundle(files) {
  const isEntry = (/** @type {{ path: string }} */ { path }) => basename(path, ".mjs") in ENTRY_POINTS;
  for (const file of files.toSorted((a, b) => Number(isEntry(a)) - Number(isEntry(b)))) {
    const draft = `${file.path}.${process.pid}.draft`;
    mkdirSync(dirname(draft), { recursive: true });
    writeFileSync(draft, file.contents);
    if (isEntry(file)) chmodSync(draft, 0o755);
    renameSync(draft, file.path);
  }
}
