// `npm run docs`: writes the CLI, API and tool references from the source.
import { mkdirSync, writeFileSync } from "node:fs";
import { inRoot } from "./lib/project.mjs";
import { generate, install } from "./lib/steps.mjs";

await install();
await generate();
const { evaluate } = await import("./lib/bundler.mjs");
const { exports } = await evaluate(inRoot("scripts/reference/pages.ts"));
mkdirSync(inRoot("docs/reference"), { recursive: true });
for (const [path, text] of Object.entries(exports.PAGES ?? {})) writeFileSync(inRoot(path), text);
