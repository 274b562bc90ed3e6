// `npm test`: every check, from a fresh clone. The quick ones come first.
import { ensureBrowser } from "./lib/browser.mjs";
import { script, step, tool } from "./lib/project.mjs";
import { build, generate, install } from "./lib/steps.mjs";

await install();
await ensureBrowser();
await generate();
await step("Format, lint and import rules", () => tool("biome", ["ci", "--error-on-warnings", "--colors=off"]));
await step("Types", () => tool("tsc", []));
await step("Bundling the CLI and the workers, which some unit tests run", () => script("bundle.mjs"));
await step("Unit tests", () => tool("vitest", ["run"]));
await build();
await step("End-to-end tests", () => tool("playwright", ["test", "--project=product"]));
await step("Chaos, in short", () => script("chaos.mjs", ["--short", "--seed", "1"]));
await step("Packaging tests", () => tool("playwright", ["test", "--project=packaging"]));
