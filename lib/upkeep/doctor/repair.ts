import { chmodSync, existsSync, rmSync, statSync } from "node:fs";
import { basename, join } from "node:path";
import { messageOf } from "@/lib/model/errors";
import {
  CURRENT_FORMAT,
  copyPages,
  damagedIndexes,
  damageIn,
  formatOf,
  hadDatabase,
  rebuildIndexes,
} from "@/lib/platform/db";
import { latestBackup, stampOf } from "@/lib/platform/system/backup-catalog";
import { errorCode, flush, namesIn } from "@/lib/platform/system/files";
import { maintaining } from "@/lib/platform/system/locks";
import {
  copyFlushed,
  databaseBytes,
  explained,
  freePath,
  makeFolder,
  requireRoom,
  type Site,
} from "@/lib/upkeep/backups";
import { fixFaults } from "./fix-faults";
import { goBack } from "./go-back";
import { type Fault, FILE_RULE, REPAIRABLE_RULES, survey } from "./survey";

const KEPT_COPIES = 10;
const ATTACH_AGAIN = "No backup here has those files. Attaching the same file again, to any card, brings one back.";

/** Its first six keys are Hermes'. */
export interface RepairReport {
  /** `corrupt` is for anything that is still wrong. */
  status: "ok" | "repaired" | "corrupt" | "missing";
  db_path: string;
  /** What SQLite's integrity check said, and what it said after any indexes were rebuilt. */
  messages: string[];
  post_repair_messages: string[];
  /** The copy from before any change. */
  backup_path: string | null;
  reindexed: string[];
  mended: Fault[];
  unmended: Fault[];
  /** False if the file is damaged or in an older format. */
  rules_checked: boolean;
  latest_backup: string | null;
  /** What to do about whatever is still wrong. Null if nothing is. */
  remedy: string | null;
}

export async function repair(site: Site): Promise<RepairReport> {
  const { home } = site;
  const report: RepairReport = {
    status: "missing",
    db_path: home.database,
    messages: [],
    post_repair_messages: [],
    backup_path: null,
    reindexed: [],
    mended: [],
    unmended: [],
    rules_checked: false,
    latest_backup: latestBackup(home),
    remedy: null,
  };
  if (!existsSync(home.database)) return { ...report, remedy: hadDatabase(home) ? goBack(home) : null };
  const work = async (): Promise<RepairReport> => {
    const sound = (await repairFile(site, report)) && (await repairRows(site, report));
    const changed = report.reindexed.length > 0 || report.mended.length > 0;
    if (sound) return { ...report, status: changed ? "repaired" : "ok" };
    const onlyFiles = report.rules_checked && report.unmended.every(({ rule }) => rule === FILE_RULE);
    return { ...report, status: "corrupt", remedy: onlyFiles ? ATTACH_AGAIN : goBack(home) };
  };
  return explained("The repair failed", () => maintaining(home, "repair", work));
}

async function repairFile(site: Site, report: RepairReport): Promise<boolean> {
  const file = site.home.database;
  const damage = damageIn(file);
  report.messages = orOk(damage);
  if (damage.length === 0) return true;
  report.backup_path = await keepCopy(site);
  const indexes = damagedIndexes(damage);
  if (!indexes) return false;
  formatOf(file);
  try {
    rebuildIndexes(file, indexes);
  } catch (error) {
    if (!/^SQLITE_(CORRUPT|CONSTRAINT)/.test(errorCode(error) ?? "")) throw error;
    report.post_repair_messages = [`the indexes could not be rebuilt: ${messageOf(error)}`];
    return false;
  }
  const left = damageIn(file);
  Object.assign(report, { reindexed: indexes, post_repair_messages: orOk(left) });
  return left.length === 0;
}

async function repairRows(site: Site, report: RepairReport): Promise<boolean> {
  if (formatOf(site.home.database) < CURRENT_FORMAT) return true;
  const before = survey(site.home);
  Object.assign(report, { rules_checked: true, unmended: before.faults });
  if (!before.faults.some(({ rule }) => REPAIRABLE_RULES.includes(rule))) return before.faults.length === 0;

  report.backup_path ??= await keepCopy(site);
  await fixFaults(site, before, join(report.backup_path, ".."));
  // What counts as fixed is what a second look no longer finds.
  report.unmended = survey(site.home).faults;
  report.mended = before.faults.flatMap(({ rule, culprits }) => {
    const left = new Set(report.unmended.find((fault) => fault.rule === rule)?.culprits);
    const gone = culprits.filter((culprit) => !left.has(culprit));
    return gone.length > 0 ? { rule, culprits: gone } : [];
  });
  return report.unmended.length === 0;
}

async function keepCopy({ home, clock }: Site): Promise<string> {
  requireRoom(home.root, databaseBytes(home.database));
  const earlier = namesIn(home.replaced).filter((name) => /^\d{8}T\d{9}Z-repair(-\d+)?$/.test(name));
  const folder = freePath(home.replaced, `${stampOf(clock.now())}-repair`);
  const copy = join(folder, basename(home.database));
  makeFolder(folder);
  const opens = statSync(home.database).size > 0;
  if (
    opens &&
    (await copyPages(home.database, copy).then(
      () => true,
      () => false,
    ))
  ) {
    chmodSync(copy, 0o600);
    flush(copy);
  } else {
    for (const suffix of ["", "-wal"]) {
      rmSync(copy + suffix, { force: true });
      if (existsSync(home.database + suffix)) copyFlushed(home.database + suffix, copy + suffix, 0o600);
    }
  }
  flush(folder);
  for (const name of earlier.sort().slice(0, 1 - KEPT_COPIES)) rmSync(join(home.replaced, name), { recursive: true });
  return copy;
}

function orOk(findings: string[]): string[] {
  return findings.length > 0 ? findings : ["ok"];
}
