import { accessSync, constants, existsSync, statfsSync, statSync } from "node:fs";
import { messageOf } from "@/lib/model/errors";
import { firstLine, formatBytes } from "@/lib/model/format";
import { VERSION } from "@/lib/model/version";
import { sqliteVersion } from "@/lib/platform/db";
import { databaseBytes, freeBytes, type Site } from "@/lib/upkeep/backups";
import { type Finding, ok, problem, warning } from "./finding";

export const LEAST_FREE_BYTES = 100 * 1024 * 1024;
/** By the magic numbers of Linux's statfs. */
const NETWORK_FILE_SYSTEMS = new Map([
  [0x6969, "NFS"],
  [0xff534d42, "CIFS"],
  [0xfe534d42, "SMB"],
  [0x01021997, "9P"],
]);

export function checkProgram(): Finding[] {
  const [major = 0, minor = 0] = process.versions.node.split(".").map(Number);
  const findings: Finding[] = [];
  if (major < 20 || (major === 20 && minor < 19)) {
    findings.push(problem(`Node is ${process.versions.node}.`, "Install Node 20.19 or later."));
  }
  try {
    findings.push(ok(`Muster ${VERSION}, on Node ${process.versions.node} with SQLite ${sqliteVersion()}.`));
  } catch (error) {
    const fix = "Run `npm rebuild better-sqlite3` where Muster is installed. A new version of Node needs that.";
    findings.push(problem(`SQLite does not load: ${firstLine(messageOf(error))}`, fix));
  }
  return findings;
}

export function checkFolder({ home }: Site): Finding[] {
  const { root } = home;
  if (!existsSync(root)) {
    return [
      problem(`There is no data folder at ${root}.`, "`muster up` makes one. If yours is elsewhere, set MUSTER_HOME."),
    ];
  }
  const stats = statSync(root);
  if (!stats.isDirectory()) return [problem(`${root} is not a folder.`, "Set MUSTER_HOME to a folder.")];
  const closed = [root, home.database, `${home.database}-wal`, `${home.database}-shm`, home.ownerKeyFile, home.logs]
    .concat(["files", "locks", "signals", "tmp"].map((name) => home.path(name)))
    .filter((path) => existsSync(path) && !isUsable(path));
  if (closed.length > 0) {
    const fix = `Run muster as the folder's owner, or give it all to this user: chown -R "$USER" ${root} && chmod -R u+rwX ${root}`;
    return [problem(`This user cannot read and write ${closed.join(", ")}.`, fix)];
  }
  const findings = [ok(`The data folder is ${root}.`)];
  if (stats.mode & 0o077) {
    findings.push(warning("Other users can enter the data folder, which holds secrets.", `Run: chmod 700 ${root}`));
  }
  if (home.readOwnerKey() === "") {
    findings.push(problem(`${home.ownerKeyFile} is empty.`, "Delete it, and restart Muster, which makes a new key."));
  }
  const network = process.platform === "linux" && NETWORK_FILE_SYSTEMS.get(statfsSync(root).type);
  if (network) {
    findings.push(
      problem(`The data folder is on ${network}, where SQLite's log is not safe.`, "Move it to a local disk."),
    );
  }
  return findings;
}

export function checkDisk({ home }: Site): Finding[] {
  const free = freeBytes(home.root);
  const left = `${formatBytes(free)} free`;
  const fix = "Make room. `muster gc` removes old logs and workspaces, and replaced/ in the data folder can go.";
  if (free < LEAST_FREE_BYTES) return [problem(`The disk has only ${left}.`, fix)];
  if (free < LEAST_FREE_BYTES + 2 * databaseBytes(home.database)) {
    return [warning(`The disk has ${left}, which is too little for a backup and its trial.`, fix)];
  }
  return [ok(`The disk has ${left}.`)];
}

export function isUsable(path: string): boolean {
  try {
    accessSync(path, constants.R_OK | constants.W_OK);
    return true;
  } catch {
    return false;
  }
}
