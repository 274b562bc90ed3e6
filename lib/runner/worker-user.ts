import { execFileSync } from "node:child_process";
import type { Home } from "@/lib/platform/system/home";

export interface WorkerUser {
  uid: number;
  gid: number;
  env: { USER: string; LOGNAME: string; HOME: string };
}

/** Finds the user that a lane's workers run as, and checks that this runner can keep the two apart. */
export function resolveWorkerUser(name: string, home: Home): WorkerUser {
  if (process.getuid?.() !== 0) throw new Error(`running workers as ${name} needs a runner that runs as root`);
  if (!home.hasChosenWorkFolder) {
    throw new Error(
      `running workers as ${name} needs MUSTER_WORK_ROOT set to a folder outside the data folder, which that user can reach`,
    );
  }
  const ask = (program: string, ...args: string[]): string =>
    execFileSync(program, args, { encoding: "utf8", stdio: "pipe" }).trim();
  try {
    const [uid = 0, gid = 0] = ["-u", "-g"].map((flag) => Number(ask("/usr/bin/id", flag, name)));
    // A lane's run_as is letters, digits and _ . - only, so it is safe after a tilde.
    return { uid, gid, env: { USER: name, LOGNAME: name, HOME: ask("/bin/sh", "-c", `echo ~${name}`) } };
  } catch {
    throw new Error(`this host has no user named ${name}`);
  }
}
