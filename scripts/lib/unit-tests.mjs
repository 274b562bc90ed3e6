// Sorts the unit tests by what they import, so that a new test file needs no entry anywhere.
import { readdirSync, readFileSync } from "node:fs";
import { inRoot } from "./project.mjs";

const FOLDERS = ["components", "lib", "scripts", "workers"];
const REPLACES_A_MODULE = /^vi\.mock\(/m;
/** These tests run the bundled CLI, start real workers that do, or race several processes. */
const STARTS_PROCESSES =
  /dist\/muster\.mjs|from "[^"]*testing\/(mischief\/history|racers|runner\/.*fleet|workers\/(fleet|judged|machine|remote|shop|shop-with-forge))"/;
/** Every test depends on these, though none imports them. */
const BENEATH_ALL = /^(prisma\/|package(-lock)?\.json$|vitest\.config\.ts$)/;
/** These tests read docs, rules or fixtures from the disk, which the graph of imports cannot show. */
const READS_THE_CHECKOUT = /\b(inRoot|import\.meta)\b|"docs\//;

/** @returns {{ inProcess: string[], processes: string[], mocked: string[] }} Paths from the root. */
export function unitTests() {
  /** @type {ReturnType<typeof unitTests>} */
  const tests = { inProcess: [], processes: [], mocked: [] };
  for (const folder of FOLDERS) {
    for (const file of readdirSync(inRoot(folder), { recursive: true, encoding: "utf8" })) {
      if (!/\.test\.tsx?$/.test(file)) continue;
      const source = readFileSync(inRoot(folder, file), "utf8");
      const kind = REPLACES_A_MODULE.test(source)
        ? "mocked"
        : STARTS_PROCESSES.test(source)
          ? "processes"
          : "inProcess";
      tests[kind].push(`${folder}/${file}`);
    }
  }
  return tests;
}

/** @param {string[]} changed @returns {string[]} The files whose dependent tests must run after this change. */
export function affectedBy(changed) {
  const { inProcess } = unitTests();
  if (changed.some((file) => BENEATH_ALL.test(file))) return inProcess;
  return [...changed, ...inProcess.filter((file) => READS_THE_CHECKOUT.test(readFileSync(inRoot(file), "utf8")))];
}
