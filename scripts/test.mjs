// `npm test`: lint, types, all unit tests and the main browser journeys, from a fresh clone.
import { ensureBrowser } from "./lib/browser.mjs";
import { ensurePrograms } from "./lib/programs.mjs";
import { step, tool } from "./lib/project.mjs";
import { checkStatically } from "./lib/static-checks.mjs";
import { build, generate, install } from "./lib/steps.mjs";

await install();
await ensureBrowser();
await ensurePrograms();
await generate();
await checkStatically();
// Some unit tests run the bundled CLI.
await build();
await step("Unit tests", () => tool("vitest", ["run"]));
await step("The main browser journeys", () => tool("playwright", ["test", "--project=journeys"]));
