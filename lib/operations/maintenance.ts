// What acts on the data folder itself. These are no operations, since they must work when its database cannot be opened.
import type { Site } from "@/lib/backups";
import { type Clock, systemClock } from "@/lib/system/clock";
import { type Environment, homeFrom } from "@/lib/system/environment";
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
} from "@/lib/backups";

export { type DoctorReport, doctor, type Fault, type RepairReport, repair } from "@/lib/checkup";

export function siteOf(env: Environment, clock: Clock = systemClock): Site {
  return {
    home: homeFrom(env),
    env,
    clock,
    open: (home) => openApp({ name: "maintenance", env: { ...env, MUSTER_HOME: home.root }, clock }),
  };
}
