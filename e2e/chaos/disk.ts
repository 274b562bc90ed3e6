import { execFileSync, spawnSync } from "node:child_process";
import { appendFileSync, readlinkSync, rmSync, statfsSync } from "node:fs";
import { tmpdir } from "node:os";
import { errorCode } from "@/lib/platform/system/files";
import type { Stage } from "./stage";

const SIZE_MIB = 256;
const MIB = 1024 * 1024;
const TMPFS_MAGIC = 0x01021994;
const OUTER_NAMESPACE = "CHAOS_OUTER_NAMESPACE";
const UNSHARE = ["--map-root-user", "--mount", "--propagation", "private"];
const MOUNT = ["-t", "tmpfs", "-o", `size=${SIZE_MIB}m,mode=700`, "chaos"];

export interface Disk {
  description: string;
  /** What Muster must tell a writer while it is full. */
  complaint: RegExp;
  fill(): void;
  free(): void;
  remove(): void;
}

const namespace = (): string => readlinkSync("/proc/self/ns/mnt");

function hasOwnMounts(): boolean {
  return process.env[OUTER_NAMESPACE] !== undefined && process.env[OUTER_NAMESPACE] !== namespace();
}

/** How to run this program again with mounts that no other process sees, if it has none and the system allows it. */
export function withOwnMounts(): { program: string; args: string[]; env: NodeJS.ProcessEnv } | null {
  if (process.env[OUTER_NAMESPACE] !== undefined) return null;
  if (spawnSync("unshare", [...UNSHARE, "mount", ...MOUNT, tmpdir()]).status !== 0) return null;
  return {
    program: "unshare",
    args: [...UNSHARE, ...process.argv],
    env: { ...process.env, [OUTER_NAMESPACE]: namespace() },
  };
}

/** Null on a system that offers neither way. */
export function diskFor(stage: Stage): Disk | null {
  if (hasOwnMounts()) return smallDisk(stage);
  return spawnSync("prlimit", ["--version"]).status === 0 ? fileSizeLimit(stage) : null;
}

function smallDisk({ home }: Stage): Disk {
  const ballast = home.path("ballast");
  execFileSync("mount", [...MOUNT, home.root]);
  return {
    description: `a tmpfs of ${SIZE_MIB} MiB in a private mount namespace`,
    complaint: /disk that holds Muster's data is full/,
    fill() {
      const { type, blocks, bsize } = statfsSync(home.root);
      if (type !== TMPFS_MAGIC || blocks * bsize !== SIZE_MIB * MIB)
        throw new Error(`${home.root} is not the test's disk.`);
      try {
        for (let written = 0; written <= SIZE_MIB; written++) appendFileSync(ballast, Buffer.alloc(MIB));
      } catch (error) {
        if (errorCode(error) !== "ENOSPC") throw error;
      }
    },
    free: () => rmSync(ballast, { force: true }),
    remove: () => void execFileSync("umount", ["--lazy", home.root]),
  };
}

function fileSizeLimit(stage: Stage): Disk {
  const limit = (bytes: string): void => {
    for (const target of [stage.web(), stage.workers()]) {
      if (target) execFileSync("prlimit", ["--pid", String(target.pid), `--fsize=${bytes}:`]);
    }
  };
  return {
    description: "a file-size limit on Muster's processes",
    complaint: /disk that holds Muster's data/,
    fill: () => limit("0"),
    free: () => limit("unlimited"),
    remove() {},
  };
}
