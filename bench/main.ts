// Runs the rows that are named, or all of them, and prints a table. docs/internals/performance.md explains each.

import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { Argument, Command } from "@commander-js/extra-typings";
import { CHECKOUT } from "@/e2e/support/install";
import { describeMachine } from "./machine";
import { type Finding, judge, progress, toMarkdown, type Verdict } from "./report";
import { board } from "./rows/board";
import { checkout } from "./rows/checkout";
import { cli } from "./rows/cli";
import { confinement } from "./rows/confinement";
import { crowd } from "./rows/crowd";
import { cycles } from "./rows/cycles";
import { delay } from "./rows/delay";
import { idle } from "./rows/idle";
import { million } from "./rows/million";
import { Stage } from "./stage";

const ROWS: Record<string, (stage: Stage) => Promise<Finding[]>> = {
  delay,
  cycles,
  board,
  million,
  cli,
  idle,
  crowd,
  checkout,
  confinement,
};

const command = new Command("npm run bench --")
  .addArgument(new Argument("[rows...]", "All if none is named").choices(Object.keys(ROWS)))
  .option("--json <file>", "Where to write the figures", join(CHECKOUT, ".cache/bench/results.json"))
  .option("--no-build", "Measure dist as it is, even if its sources have changed")
  .parse();

const stage = new Stage();
for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => stage.clear().finally(() => process.exit(1)));

const machine = await describeMachine(stage).finally(() => stage.clear());
const verdicts: Verdict[] = [];
const failed: string[] = [];
for (const [name, row] of Object.entries(ROWS)) {
  if (command.args.length > 0 && !command.args.includes(name)) continue;
  progress(`Measuring ${name}`);
  try {
    verdicts.push(...(await row(stage)).map(judge));
  } catch (error) {
    console.error(error);
    failed.push(name);
  }
  await stage.clear();
}
progress("Done");

console.log(`${toMarkdown(verdicts)}\n\n${machine.map((line) => `- ${line}`).join("\n")}`);
if (failed.length > 0) console.log(`\nFailed, and so not in the table: ${failed.join(", ")}`);
writeFileSync(command.opts().json, `${JSON.stringify({ machine, findings: verdicts, failed }, null, 2)}\n`);
if (failed.length > 0 || verdicts.some(({ met }) => met === false)) process.exitCode = 1;
