import { step, tool } from "./project.mjs";

/** @returns {Promise<void>} Runs the checks that execute none of Muster's code. */
export async function checkStatically() {
  await step("Format, lint and import rules", () => tool("biome", ["ci", "--error-on-warnings", "--colors=off"]));
  await step("Types", () => tool("tsc", []));
  await step("Unused files, exports and packages", () => tool("knip", ["--no-progress"]));
}
