// Bundles the CLI, the workers and the server's entries into dist. With --prune, drops the chunks of earlier builds.
import { readdirSync, rmSync } from "node:fs";
import { build } from "esbuild";
import { bundleOptions, writeBundle } from "./lib/bundler.mjs";
import { inRoot } from "./lib/project.mjs";

// esbuild has printed the errors.
const { outputFiles } = await build(bundleOptions(inRoot("dist"))).catch(() => process.exit(1));
writeBundle(outputFiles);

if (process.argv.includes("--prune")) {
  const current = new Set(outputFiles.map((file) => file.path));
  for (const name of readdirSync(inRoot("dist"))) {
    if (name.endsWith(".mjs") && !current.has(inRoot("dist", name))) rmSync(inRoot("dist", name));
  }
}
