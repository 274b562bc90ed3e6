import { writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Finding } from "@/bench/report";
import { inTurn, median } from "@/bench/sampling";
import type { Stage } from "@/bench/stage";
import { CONFINE_LEVELS } from "@/lib/model/confinement";
import { addMarkingLane, releaseChild } from "./delay";

const ROUNDS = { rounds: 51, warmUps: 5 };
/** A home that has been lived in has about this many entries, and a sandbox has a rule for many of them. */
const HOME_ENTRIES = 60;

export async function confinement(stage: Stage): Promise<Finding[]> {
  const findings: Finding[] = [];
  for (const mechanism of ["bubblewrap", "landlock"]) {
    const muster = await stage.muster(0);
    for (let entry = 0; entry < HOME_ENTRIES; entry++)
      muster.makeFolder(entry % 4 ? `.tool-${entry}` : `work-${entry}`);
    if (mechanism === "landlock") {
      writeFileSync(join(muster.makeFolder("bin"), "bwrap"), "#!/bin/sh\nexit 1\n", { mode: 0o755 });
      muster.env.PATH = `${muster.makeFolder("bin")}:${muster.env.PATH}`;
    }
    await muster.start();
    const marks = muster.makeFolder("started");
    for (const confine of CONFINE_LEVELS)
      await addMarkingLane(muster, `at-${confine}`, marks, { confine, writable: [marks] });

    const takes = CONFINE_LEVELS.map((level) => () => releaseChild(muster, `at-${level}`, marks));
    const [standard = 0, strict = 0, none = 0] = (await inTurn(takes, ROUNDS)).map(median);
    const [server] = await muster.call("hosts.list", {});
    if (server?.can_confine?.mechanism !== mechanism) throw new Error(`${mechanism} does not start on this machine.`);
    const added = (level: string, ms: number): Finding => ({
      ...{ measure: `Added to a start by ${level}, with ${mechanism}`, unit: "ms" },
      ...{ muster: ms - none, target: { atMost: 5 } },
    });
    findings.push(added("standard", standard), added("strict", strict));
    findings.push({ measure: "A start at the level none, in the same run", unit: "ms", muster: none });
    await stage.clear();
  }
  return findings;
}
