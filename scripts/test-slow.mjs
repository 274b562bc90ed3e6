// `npm run test:slow [-- SUITE [ARGUMENT...]]`: all that `npm test` leaves out, or one suite of it.
import { ensureBrowser } from "./lib/browser.mjs";
import { inPeer, installPeers } from "./lib/peers.mjs";
import { must, script, step, tool } from "./lib/project.mjs";
import { build, install } from "./lib/steps.mjs";

const PYTHON_FOLDERS = ["bench", "interop", "lib"];

/** @type {Record<string, (args: string[]) => Promise<void>>} */
const SUITES = {
  async browser(args) {
    await installPeers(["gitea"]);
    await tool("playwright", ["test", "--project=browser", ...args]);
  },
  chaos: (args) => script("chaos.mjs", ["--short", "--seed", "1", ...args]),
  packaging: (args) => tool("playwright", ["test", "--project=packaging", ...args]),
  async interop(args) {
    await installPeers();
    await must(inPeer("ruff", "bin/ruff"), ["check", ...PYTHON_FOLDERS]);
    await must(inPeer("ruff", "bin/ruff"), ["format", "--check", ...PYTHON_FOLDERS]);
    await tool("vitest", ["run", "--config", "interop/vitest.config.ts", ...args]);
  },
};

const [chosen, ...args] = process.argv.slice(2);
if (chosen !== undefined && !Object.hasOwn(SUITES, chosen)) {
  console.error(`There is no suite "${chosen}". The suites are ${Object.keys(SUITES).join(", ")}.`);
  process.exit(2);
}

await install();
await ensureBrowser();
await build();
for (const [name, run] of Object.entries(SUITES)) {
  if (name === (chosen ?? name)) await step(`The ${name} suite`, () => run(args));
}
