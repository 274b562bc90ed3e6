// What acts on the data folder itself. These are no operations, since they must work when its database cannot be opened.

import { type Clock, systemClock } from "@/lib/platform/system/clock";
import { type Environment, homeFrom } from "@/lib/platform/system/environment";
import type { Site } from "@/lib/upkeep/backups";
import { openApp } from "./app";

export {
  findBackup,
  loadBackups,
  type Restored,
  restoreBackup,
  type Site,
  type Taken,
  takeBackup,
  type Verified,
  verifyBackup,
} from "@/lib/upkeep/backups";

export { type DoctorReport, doctor, type Fault, type RepairReport, repair } from "@/lib/upkeep/doctor";

export function siteOf(env: Environment, clock: Clock = systemClock): Site {
  return {
    home: homeFrom(env),
    env,
    clock,
    open: (home) => openApp({ name: "maintenance", env: { ...env, MUSTER_HOME: home.root }, clock }),
  };
}
