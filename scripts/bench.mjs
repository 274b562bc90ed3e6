// `npm run bench`: Muster against the real Hermes Agent.
// Arguments go to bench/main.ts; see docs/internals/performance.md.
import { bundleOptions, writeBundle } from "./lib/bundler.mjs";
import { inPeer, installPeers } from "./lib/peers.mjs";
import { inRoot, must } from "./lib/project.mjs";
import { build, generate } from "./lib/steps.mjs";

const args = process.argv.slice(2);
await installPeers(["hermes"]);
await (args.includes("--no-build") ? generate() : build());

const esbuild = await import("esbuild");
const { outputFiles } = await esbuild.build({
  ...bundleOptions(inRoot(".cache/bench")),
  entryPoints: { main: "bench/main.ts" },
});
writeBundle(outputFiles);
await must(process.execPath, [inRoot(".cache/bench/main.mjs"), ...args], { env: { BENCH_HERMES: inPeer("hermes") } });
