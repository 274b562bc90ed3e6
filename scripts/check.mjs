// `npm run check [-- COMMIT]`: lint, types, and the in-process tests that a change affects.
import { execFileSync, spawnSync } from "node:child_process";
import { root, step, tool } from "./lib/project.mjs";
import { checkStatically } from "./lib/static-checks.mjs";
import { generate, install } from "./lib/steps.mjs";
import { affectedBy } from "./lib/unit-tests.mjs";

const base = process.argv[2] ?? branchPoint();
const changed = [
  ...gitList("diff", "-z", "--name-only", "--no-renames", base, "--"),
  ...gitList("ls-files", "-z", "--others", "--exclude-standard"),
];

await install();
await generate();
await checkStatically();
if (changed.length === 0) console.error(`Nothing has changed since ${base}, so no test ran.`);
else {
  const flags = ["--run", "--project=in-process", "--tagsFilter=!exhaustive"];
  await step(`In-process tests that depend on the ${changed.length} files changed since ${base}`, () =>
    tool("vitest", ["related", ...flags, ...affectedBy(changed)]),
  );
}

/** @returns {string} Where this branch left its upstream, or else main. */
function branchPoint() {
  for (const branch of ["@{upstream}", "main"]) {
    const { status, stdout } = spawnSync("git", ["merge-base", "HEAD", branch], { cwd: root, encoding: "utf8" });
    if (status === 0) return stdout.slice(0, 12);
  }
  return "HEAD";
}

/** @param {...string} args @returns {string[]} */
function gitList(...args) {
  return execFileSync("git", args, { cwd: root, encoding: "utf8" }).split("\0").filter(Boolean);
}
