import { inRoot, run, step } from "./project.mjs";

const CHECKS = { biome: ["ci", "--error-on-warnings", "--colors=off"], tsc: [], knip: ["--no-progress"] };

/** @returns {Promise<void>} Runs the checks that execute none of Muster's code, side by side, and shows all that fail. */
export function checkStatically() {
  return step("Format, lint, import rules, types and unused code", async () => {
    const codes = await Promise.all(
      Object.entries(CHECKS).map(([name, args]) => run(inRoot("node_modules/.bin", name), args, { quiet: true })),
    );
    if (codes.some((code) => code !== 0)) process.exit(1);
  });
}
