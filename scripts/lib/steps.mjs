// The way from a fresh clone to a build. Each step is skipped while its inputs are unchanged.
import { existsSync } from "node:fs";
import { hashOf, readStamp, unlessFresh, writeStamp } from "./freshness.mjs";
import { inRoot, must, nodeHeaders, root, script, step, tool } from "./project.mjs";
import { assembleWeb } from "./standalone.mjs";

const MANIFESTS = ["package.json", "package-lock.json"];
const SOURCES = ["app", "components", "lib", "prisma", "public", "scripts", "workers"];
const CONFIGS = [
  "next.config.ts",
  "postcss.config.mjs",
  "proxy.ts",
  "instrumentation.ts",
  "instrumentation-client.ts",
  "tsconfig.json",
];
const NOT_BUILT_FROM = /\.test\.\w+$|^lib\/(testing|platform\/db\/generated)$/;

/** Set while `install` runs npm, whose `prepare` hook would otherwise start a build of its own. */
export const INSTALLING = "MUSTER_INSTALLING";

/** @returns {Promise<void>} */
export async function install() {
  const [major = 0, minor = 0] = process.versions.node.split(".").map(Number);
  if (major < 20 || (major === 20 && minor < 19)) {
    console.error(`Muster needs Node 20.19 or later, and this is ${process.version}.`);
    process.exit(1);
  }
  const present = existsSync(inRoot("node_modules/.package-lock.json"));
  const stamp = inRoot("node_modules/.muster-packages");
  if (readStamp(stamp) !== hashOf(root, MANIFESTS)) {
    // `npm ci` starts by deleting node_modules, which would mean compiling SQLite again for any change.
    const title = present ? "Updating packages" : "Installing packages (compiling SQLite can take two minutes)";
    await step(title, () => npm(present ? "install" : "ci", "--include=dev", "--no-audit", "--no-fund"));
    writeStamp(stamp, hashOf(root, MANIFESTS));
  }
  // SQLite's binary fits one Node major on one kind of machine.
  const runtime = `${process.platform} ${process.arch} ${major}`;
  const runtimeStamp = inRoot("node_modules/.muster-runtime");
  if ((readStamp(runtimeStamp) ?? runtime) !== runtime) {
    await step(`Compiling SQLite for Node ${major}`, () => npm("rebuild", "better-sqlite3"));
  }
  writeStamp(runtimeStamp, runtime);
}

/** @returns {Promise<void>} */
export function generate() {
  const state = hashOf(root, ["prisma", "scripts/generate.mjs", ...MANIFESTS]);
  return unlessFresh(inRoot("lib/platform/db/generated/.stamp"), state, () =>
    step("Generating the database client", () => script("generate.mjs")),
  );
}

/** @param {{ force?: boolean }} options @returns {Promise<void>} */
export async function build({ force } = {}) {
  await generate();
  const stamp = inRoot("dist/.stamp");
  if (force) writeStamp(stamp, "");
  await unlessFresh(stamp, hashOf(root, [...SOURCES, ...CONFIGS, ...MANIFESTS], NOT_BUILT_FROM), async () => {
    await step("Building the CLI and the workers", () => script("bundle.mjs", ["--prune"]));
    await step("Building the web app", async () => {
      await tool("next", ["build"], { quiet: true, env: { NODE_ENV: "production" } });
      assembleWeb();
    });
  });
}

/** @param {...string} args @returns {Promise<void>} */
function npm(...args) {
  return must("npm", args, { env: { [INSTALLING]: "1", ...nodeHeaders() }, quiet: true });
}
