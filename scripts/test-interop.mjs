// `npm run test:interop`: real agents work a board, against a scripted model. Arguments go to Vitest.
import { ensureBrowser } from "./lib/browser.mjs";
import { inPeer, installPeers } from "./lib/peers.mjs";
import { must, step, tool } from "./lib/project.mjs";
import { build, generate, install } from "./lib/steps.mjs";

const PYTHON_FOLDERS = ["bench", "interop", "lib"];

await install();
await ensureBrowser();
await generate();
await installPeers();
await step("Format and lint the Python", async () => {
  await must(inPeer("ruff", "bin/ruff"), ["check", ...PYTHON_FOLDERS]);
  await must(inPeer("ruff", "bin/ruff"), ["format", "--check", ...PYTHON_FOLDERS]);
});
await build();
await step("Interop tests", () =>
  tool("vitest", ["run", "--config", "interop/vitest.config.ts", ...process.argv.slice(2)]),
);
