import { execFileSync } from "node:child_process";
import { chmodSync, mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { build } from "esbuild";
import { inRoot, root } from "./project.mjs";

const ENTRY_POINTS = {
  muster: "lib/cli/main.ts",
  workers: "workers/main.ts",
  web: "lib/api/server/web-main.ts",
  prepare: "lib/api/server/prepare-main.ts",
  backup: "lib/api/server/backup-main.ts",
  sweep: "lib/runner/sweep-main.ts",
  watchdog: "lib/runner/remote/watchdog-main.ts",
};

// The CommonJS packages in a bundle still call require() for Node's own modules.
const BANNER = `#!/usr/bin/env node
import { createRequire as createBundleRequire } from "node:module";
const require = createBundleRequire(import.meta.url);`;

/** @type {import("esbuild").Plugin} Imports `file?raw` as its text, as Vitest does. */
const RAW_IMPORTS = {
  name: "raw",
  setup(build) {
    build.onResolve({ filter: /\?raw$/ }, ({ path, resolveDir }) => ({
      path: join(resolveDir, path.replace(/\?raw$/, "")),
      suffix: "?raw",
    }));
    build.onLoad({ filter: /\.(js|py)$/ }, ({ path, suffix }) =>
      suffix === "?raw" ? { contents: readFileSync(path), loader: "text" } : undefined,
    );
  },
};

/** @type {import("esbuild").Plugin} Puts the CLI's manifest in the bundle as data, without the engine that it reads. */
const CLI_MANIFEST = {
  name: "cli-manifest",
  setup(build) {
    /** @type {string[]} Kept after a failure, so that `npm run dev` still notices the edit that fixes it. */
    let watchFiles = [];
    build.onLoad({ filter: /lib\/cli\/plain\/manifest\.ts$/ }, async ({ path }) => {
      try {
        const { exports, sources } = await evaluate(path);
        watchFiles = sources;
        // JSON.parse is quicker than the same data as a literal.
        const json = JSON.stringify(JSON.stringify(exports.MANIFEST));
        return { contents: `export const MANIFEST = JSON.parse(${json});`, watchFiles };
      } catch (error) {
        return { errors: [{ text: String(error) }], watchFiles };
      }
    });
  },
};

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
    external: ["better-sqlite3", "@deepseek-ai/node-addon-landlock-run"],
    plugins: [RAW_IMPORTS, CLI_MANIFEST],
    // Its default build is UMD, whose imports a bundler cannot follow.
    alias: { "jsonc-parser": "jsonc-parser/lib/esm/main.js" },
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

/**
 * Runs a TypeScript module in a process of its own, so that a second call sees the sources as they are then.
 * @param {string} path
 * @returns {Promise<{ exports: Record<string, object>, sources: string[] }>} Its exports as JSON, and the files it read.
 */
export async function evaluate(path) {
  const contents = `import * as all from ${JSON.stringify(path)}; process.stdout.write(JSON.stringify(all));`;
  const { outputFiles, metafile } = await build({
    absWorkingDir: root,
    stdin: { contents, resolveDir: root },
    bundle: true,
    packages: "external",
    format: "esm",
    platform: "node",
    plugins: [RAW_IMPORTS],
    metafile: true,
    write: false,
    logLevel: "silent",
  });
  const json = execFileSync(process.execPath, ["--input-type=module"], {
    cwd: root,
    input: outputFiles[0]?.contents,
    encoding: "utf8",
    stdio: "pipe",
    maxBuffer: Infinity,
  });
  return { exports: JSON.parse(json), sources: Object.keys(metafile.inputs).map((file) => inRoot(file)) };
}
