// `npm run dev`: Next reloads the pages, and the workers start again whenever their bundle changes.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { inRoot, root } from "./lib/project.mjs";
import { generate, install } from "./lib/steps.mjs";

await install();
await generate();
const { context } = await import("esbuild");
const { bundleOptions, writeBundle } = await import("./lib/bundler.mjs");

// Apart from dist and from the real data folder, so that work in progress touches neither.
const outdir = inRoot(".cache/dev");
const env = { MUSTER_HOME: inRoot(".cache/home"), ...process.env, MUSTER_DEV_CHECKOUT: root };

/** @param {...string} args @returns {{ ended: Promise<unknown[]>, stop(): Promise<unknown> }} */
function muster(...args) {
  const child = spawn(process.execPath, [`${outdir}/muster.mjs`, ...args], { env, stdio: "inherit" });
  const ended = once(child, "exit");
  return { ended, stop: () => (child.kill() ? ended : Promise.resolve()) };
}

/** @type {ReturnType<typeof muster> | undefined} */
let web;
/** @type {ReturnType<typeof muster> | undefined} */
let daemon;
let stopping = false;
let bundled = "";

/** @param {import("esbuild").BuildResult} result @returns {Promise<void>} */
async function reload({ errors, outputFiles = [] }) {
  const hashes = outputFiles.map((file) => file.hash).join();
  if (errors.length > 0 || hashes === bundled) return;
  bundled = hashes;
  await daemon?.stop();
  if (stopping) return;
  writeBundle(outputFiles);
  daemon = muster("daemon");
  if (web) return;
  web = muster("web", ...process.argv.slice(2));
  web.ended.then(([code]) => stop(Number(code)));
}

/** @param {number} code @returns {Promise<void>} */
async function stop(code) {
  stopping = true;
  await Promise.all([web?.stop(), daemon?.stop()]);
  process.exit(code);
}

for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, () => stop(0));
const options = bundleOptions(outdir);
const bundler = await context({
  ...options,
  plugins: [...(options.plugins ?? []), { name: "reload", setup: (build) => build.onEnd(reload) }],
});
await bundler.watch();
