// `npm run test:interop`: real agents work a board, against a scripted model. Arguments go to Vitest.
import { inPeer, installPeers } from "./lib/peers.mjs";
import { must, script, step, tool } from "./lib/project.mjs";
import { generate, install } from "./lib/steps.mjs";

await install();
await generate();
await installPeers();
await step("Format and lint the Python", async () => {
  await must(inPeer("ruff", "bin/ruff"), ["check", "lib"]);
  await must(inPeer("ruff", "bin/ruff"), ["format", "--check", "lib"]);
});
await step("Bundling the CLI, which the agents' shells run", () => script("bundle.mjs"));
await step("Interop tests", () =>
  tool("vitest", ["run", "--config", "interop/vitest.config.ts", ...process.argv.slice(2)]),
);
