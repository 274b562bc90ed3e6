// `npm run chaos`. docs/internals/guarantees.md says what it does and what it proves.
import { spawn } from "node:child_process";
import { randomInt } from "node:crypto";
import { once } from "node:events";
import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Command, InvalidArgumentError, Option } from "@commander-js/extra-typings";
import { messageOf } from "@/lib/model/errors";
import { CHECKOUT } from "../support/install";
import { processesOfRuns } from "./checks";
import { diskFor, withOwnMounts } from "./disk";
import { type Plan, playScenario } from "./scenario";
import { killHard, Stage } from "./stage";

const LOG_FILE = join(CHECKOUT, ".cache/chaos/muster.log");
const SIGNALS = ["SIGINT", "SIGTERM"] as const;
/** The long outage outlasts both a writer's wait for the lock and a runner's lease. */
const FULL = { kills: 100, outageSeconds: 70, minutes: 40 };
const SHORT = { kills: 4, outageSeconds: 2, minutes: 10 };

function wholeNumber(text: string): number {
  if (!/^\d{1,9}$/.test(text)) throw new InvalidArgumentError("It must be a whole number.");
  return Number(text);
}

async function play(plan: Plan, port: number, minutes: number): Promise<boolean> {
  const interruption = new AbortController();
  for (const signal of SIGNALS) process.on(signal, () => interruption.abort("It was interrupted."));
  setTimeout(() => interruption.abort(`It did not end in ${minutes} minutes.`), minutes * 60_000).unref();
  const stage = new Stage(port, interruption.signal);
  const disk = diskFor(stage);
  try {
    return await playScenario(stage, disk, plan);
  } catch (error) {
    console.log(`FAILED  ${interruption.signal.reason ?? messageOf(error)}`);
    return false;
  } finally {
    await stage.install.stop();
    writeFileSync(LOG_FILE, stage.install.output);
    if (existsSync(stage.home.database)) processesOfRuns(stage.home).forEach(killHard);
    disk?.remove();
    await stage.install.dispose();
  }
}

const options = new Command("npm run chaos --")
  .option("--seed <number>", "fixes the order of the kills and each writer's choices (default: drawn)", wholeNumber)
  .option("--short", "4 kills, and outages of 2 s")
  .option("--kills <number>", "how many, in place of 100 or 4", wholeNumber)
  .option("--port <number>", "for the web server; 0 picks a free one", wholeNumber, 0)
  .addOption(new Option("--disk <way>", "how to fill the disk").choices(["auto", "limit"]).default("auto"))
  .parse()
  .opts();

const again = options.disk === "auto" ? withOwnMounts() : null;
if (again) {
  const child = spawn(again.program, again.args, { env: again.env, stdio: "inherit" });
  for (const signal of SIGNALS) process.on(signal, () => child.kill(signal));
  process.exitCode = (await once(child, "exit"))[0] ?? 1;
} else {
  const { minutes, ...form } = options.short ? SHORT : FULL;
  const plan = { ...form, kills: options.kills ?? form.kills, seed: options.seed ?? randomInt(1e9) };
  console.log(`Seed ${plan.seed}`);
  const passed = await play(plan, options.port, minutes);
  console.log(`${passed ? "Passed" : "Failed"} with seed ${plan.seed}. Muster's log is in ${LOG_FILE}`);
  process.exitCode = passed ? 0 : 1;
}
