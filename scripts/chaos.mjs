// `npm run chaos`: kills, a full disk, a held lock and a clock jump, against the built product. See --help.
import { inRoot, must, tool } from "./lib/project.mjs";
import { build, install } from "./lib/steps.mjs";

const BUNDLE = inRoot(".cache/chaos/main.mjs");

await install();
await build();
const flags = ["--bundle", "--packages=external", "--platform=node", "--format=esm", "--log-level=warning"];
await tool("esbuild", ["e2e/chaos/main.ts", ...flags, `--outfile=${BUNDLE}`]);
await must(process.execPath, [BUNDLE, ...process.argv.slice(2)]);
