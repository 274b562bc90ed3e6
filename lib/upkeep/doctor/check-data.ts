import { existsSync, statSync } from "node:fs";
import { describeLostBackup } from "@/lib/model/backup-alarm";
import { LATE_AFTER_SECONDS } from "@/lib/model/backups";
import { isRefusal } from "@/lib/model/errors";
import { formatAge, formatBytes } from "@/lib/model/format";
import { epoch } from "@/lib/model/time";
import { CURRENT_FORMAT, damagedIndexes, damageIn, formatOf, hadDatabase } from "@/lib/platform/db";
import { loadBackups, type Site } from "@/lib/upkeep/backups";
import { type Finding, ok, problem, warning } from "./finding";
import { goBack } from "./go-back";
import { REPAIRABLE_RULES, survey } from "./survey";

const LARGE_WAL_BYTES = 1024 * 1024 * 1024;

export function checkDatabase({ home }: Site): Finding[] {
  const file = home.database;
  if (!existsSync(file)) {
    return hadDatabase(home)
      ? [problem(`${file} is missing, though this folder had one.`, goBack(home))]
      : [warning("There is no database yet.", "`muster up` makes one.")];
  }
  const damage = damageIn(file);
  if (damage.length > 0) {
    const fix = damagedIndexes(damage) ? "Run `muster repair`, which rebuilds the index." : goBack(home);
    return [problem(`The database is damaged: ${damage[0]}.`, fix)];
  }
  try {
    const format = formatOf(file);
    if (format < CURRENT_FORMAT) {
      const message = `The database is in format ${format}, and this Muster uses ${CURRENT_FORMAT}.`;
      return [warning(message, "Restart Muster, which backs it up and upgrades it.")];
    }
  } catch (error) {
    if (!isRefusal(error)) throw error;
    return [problem(error.message, error.message.includes("newer version") ? "Upgrade Muster." : goBack(home))];
  }
  return [ok(`The database is intact (${formatBytes(statSync(file).size)}).`)];
}

export function checkRules({ home }: Site): Finding[] {
  const findings = survey(home).faults.map(({ rule, culprits }) => {
    const named = `${culprits.slice(0, 5).join(", ")}${culprits.length > 5 ? ` and ${culprits.length - 5} more` : ""}`;
    const fix = REPAIRABLE_RULES.includes(rule)
      ? "Run `muster repair`."
      : `Muster cannot tell what was meant. Put it right by hand, or go back. ${goBack(home)}`;
    return problem(`The rule "${rule}" is broken by ${named}.`, fix);
  });
  const walBytes = statSync(`${home.database}-wal`, { throwIfNoEntry: false })?.size ?? 0;
  if (walBytes > LARGE_WAL_BYTES) {
    const fix = "End any other program that has the database open, and restart Muster.";
    findings.push(warning(`The write-ahead log has grown to ${formatBytes(walBytes)}.`, fix));
  }
  return findings.length > 0 ? findings : [ok("Its rows keep every rule, and every attachment has its file, whole.")];
}

export function checkBackups(site: Site): Finding[] {
  const view = loadBackups(site);
  const { condition, failure, folder, settings, backups } = view;
  const now = "`muster backup` takes one now.";
  if (settings.folder !== null && !statSync(folder, { throwIfNoEntry: false })?.isDirectory()) {
    return [
      problem(
        `The backup folder ${folder} is not there.`,
        "Mount its disk, or choose another with `muster backup set --folder`.",
      ),
    ];
  }
  if (failure && condition === "failed")
    return [problem(`The last backup failed: ${failure.error}`, `Fix that. Then ${now}`)];
  const lost = describeLostBackup(view);
  if (lost) return [problem(lost, now)];
  if (condition === "off") return [warning("The daily backup is off.", "Turn it on: muster backup set --daily on")];
  const newest = backups.find(({ kind }) => kind !== "upgrade");
  const age = newest ? epoch(site.clock.now()) - newest.created_at : null;
  const daily = `The daily one is taken while Muster runs. ${now}`;
  if (age === null) {
    return [
      condition === "pending"
        ? warning("There is no backup yet.", daily)
        : problem(`There is no backup in ${folder}.`, daily),
    ];
  }
  if (age > LATE_AFTER_SECONDS) return [problem(`The last backup is ${formatAge(age)} old.`, daily)];
  const findings = [ok(`The last backup is ${formatAge(age)} old, and passed its trial restore.`)];
  if (existsSync(folder) && statSync(folder).dev === statSync(site.home.root).dev) {
    const fix = "Unless you copy them elsewhere, choose another disk: muster backup set --folder DIR";
    findings.push(warning("The backups are on the same disk as the data.", fix));
  }
  return findings;
}
