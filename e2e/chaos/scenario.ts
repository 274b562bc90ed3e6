import { rmSync } from "node:fs";
import { join } from "node:path";
import { CHECKS, type Evidence } from "./checks";
import { Dice } from "./dice";
import type { Disk } from "./disk";
import { kill, planKills } from "./kills";
import { fillDisk, holdLock, jumpClock } from "./outages";
import { blindChecks } from "./sabotage";
import type { Stage } from "./stage";
import { Writers } from "./writers";

export interface Plan {
  seed: number;
  kills: number;
  /** How long the disk stays full, and the lock held. */
  outageSeconds: number;
}

/** Strikes, lets the work finish, and checks. Resolves to whether all was well. */
export async function playScenario(stage: Stage, disk: Disk | null, plan: Plan): Promise<boolean> {
  await stage.start();
  await stage.furnish();
  const writers = new Writers(stage, plan.seed);
  const evidence = { home: stage.home, notes: stage.notes, killedRuns: stage.killedRuns, ledger: writers.ledger };
  try {
    await strike(stage, writers, disk, plan);
  } finally {
    await writers.stop();
  }
  rmSync(join(stage.notes, "keep-working"));
  await stage
    .until("the agents to finish", () => CHECKS["no card is left running, or short of done"](evidence).length === 0)
    .catch((error: Error) => console.log(error.message));

  const { acknowledged, refused, repeated } = writers.ledger;
  const endings = stage.rows<{ text: string }>(
    "SELECT count(*) || ' ' || coalesce(outcome, 'open') AS text FROM Run WHERE host IS NOT NULL GROUP BY outcome",
  );
  console.log(`Writes: ${acknowledged.length} acknowledged, ${repeated} sent again, ${refused.length} refused`);
  console.log(`Runs: ${endings.map(({ text }) => text).join(", ")}`);
  // While Muster still runs, because stopping it would clear up what it had left.
  if (!passesChecks(evidence)) return false;
  await stage.install.stop();
  const blind = await blindChecks(evidence);
  console.log(blind.length === 0 ? "Each check failed once its harm was planted." : `Cannot fail: ${blind.join("; ")}`);
  return blind.length === 0;
}

async function strike(stage: Stage, writers: Writers, disk: Disk | null, plan: Plan): Promise<void> {
  const dice = new Dice(plan.seed, "kills");
  const victims = planKills(dice, plan.kills);
  for (const [index, victim] of victims.entries()) {
    console.log(`kill -9 ${index + 1} of ${victims.length}: ${victim}`);
    await kill(stage, writers, dice, victim);
  }
  await writers.progress(1);
  await stage.install.addCard({ title: "Work through the outages", assignee: "patient", priority: 1 });
  await stage.until("the patient worker to start", () => stage.agents("patient").length > 0);

  console.log(
    disk ? `Full disk: ${disk.description}` : "Full disk: NOT TRIED, as this system has no unshare or prlimit",
  );
  if (disk) await fillDisk(stage, writers, disk, plan.outageSeconds);
  console.log(`Held lock: ${plan.outageSeconds} s`);
  await holdLock(stage, writers, plan.outageSeconds);
  console.log("Clock: 6 hours forwards, then 12 back");
  await jumpClock(stage, writers);
}

function passesChecks(evidence: Evidence): boolean {
  let passed = true;
  for (const [name, check] of Object.entries(CHECKS)) {
    const findings = check(evidence);
    passed &&= findings.length === 0;
    console.log(findings.length === 0 ? `ok      ${name}` : `FAILED  ${name} (${findings.length})`);
    for (const finding of findings.slice(0, 10)) console.log(`          ${finding}`);
  }
  return passed;
}
