import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { type Command, Option } from "@commander-js/extra-typings";
import type { Restored, Taken, Verified } from "@/lib/api/operations";
import { describeLostBackup } from "@/lib/model/backup-alarm";
import type { BackupsView } from "@/lib/model/backups";
import { Refusal } from "@/lib/model/errors";
import { formatBytes, plural } from "@/lib/model/format";
import { homeFrom } from "@/lib/platform/system/environment";
import { liveServer } from "@/lib/platform/system/server-record";
import { actsAsOwner } from "../../identity";
import { openSite } from "../../maintenance";
import { atLeast, nullIfNone, parseJson, usageError } from "../../options";
import { verb } from "../../program";
import type { Session } from "../../session";
import { facts, formatTime, table } from "../../text";

const POLL_MS = 250;
const RESTART_POLLS = 240;

export function backupVerbs(program: Command, session: Session): void {
  const { io } = session;
  const backup = program.command("backup").description("Back up the database and stored files");

  verb(backup, "now", "Take a backup, and prove it by a trial restore. It takes --to FOLDER", { isDefault: true })
    .option("--to <folder>", "put it there, instead of with the others")
    .action(async ({ to }) => {
      if (to === "") throw usageError("--to needs a folder.");
      if (to === undefined && !actsAsOwner(io)) return askServer(session);
      const { site, takeBackup } = await openSite(io, "backup");
      const taken = await takeBackup(site, { kind: "manual", to: to && resolve(io.cwd(), to) });
      warnOfMissing(session, taken);
      await session.report(taken, formatTaken);
    });

  verb(backup, "list", "Show the backups, their settings, and how the last one went").action(async () => {
    // The owner needs the list most when the database cannot be opened.
    const local = actsAsOwner(io) ? await openSite(io, "backup list") : null;
    const view = local?.loadBackups(local.site) ?? (await session.call("backups.show", {}));
    const lost = describeLostBackup(view);
    if (lost) session.warn(lost);
    await session.report(view, formatBackups);
  });

  verb(backup, "verify", "Check a backup by a trial restore, which changes nothing")
    .argument("[backup]", "its name or path", "latest")
    .action(async (wanted) => {
      const { site, findBackup, verifyBackup } = await openSite(io, "backup verify");
      const verified = await verifyBackup(site, findBackup(site, wanted, io.cwd()));
      warnOfMissing(session, verified);
      warnOfDamage(session, verified, "would be");
      if (verified.damaged_files.length > 0) session.exitCode = 1;
      await session.report(verified, () => `${verified.backup} can be restored: ${formatKept(verified)}.`);
    });

  verb(backup, "set", "Change the daily backup")
    .addOption(new Option("--daily <on|off>", "whether to take one").choices(["on", "off"] as const))
    .option("--hour <hour>", "when, from 0 to 23 in UTC", atLeast(0))
    .option("--keep-days <count>", "keep the last of each of this many days", atLeast(1))
    .option("--keep-weeks <count>", "and the last of each of this many weeks", atLeast(0))
    .option("--folder <folder>", "where backups go; none for the data folder")
    .option(
      "--seen <json>",
      "the settings that you read, with their values then; refused if one has changed",
      parseJson,
    )
    .action(async ({ daily, hour, keepDays, keepWeeks, folder }) => {
      const chosen = folder === undefined ? undefined : nullIfNone(folder);
      const changes = {
        daily: daily && daily === "on",
        hour,
        keep_days: keepDays,
        keep_weeks: keepWeeks,
        folder: chosen && !io.env.MUSTER_URL ? resolve(io.cwd(), chosen) : chosen,
      };
      if (Object.values(changes).every((value) => value === undefined)) throw usageError("Name a setting to change.");
      await session.report(await session.write("backups.update", changes), formatState);
    });

  verb(program, "restore", "Go back to a backup, keeping what it replaces")
    .argument("<backup>", "latest, a name from `muster backup list`, or a path")
    .action(async (wanted) => {
      const { site, findBackup, restoreBackup } = await openSite(io, "restore");
      const wasServed = liveServer(site.home) !== null;
      const restored = await restoreBackup(site, findBackup(site, wanted, io.cwd()));
      if (wasServed && restored.restarted) await untilServed(session);
      warnOfMissing(session, restored);
      warnOfDamage(session, restored, "was");
      if (!restored.revocations_kept) {
        session.warn("Any token or account that was withdrawn after this backup works again. Withdraw it anew.");
      }
      await session.report(restored, formatRestored);
    });
}

async function askServer(session: Session): Promise<void> {
  let state = await session.call("backups.request", {});
  while (state.running) {
    await sleep(POLL_MS);
    state = await session.call("backups.show", {});
  }
  if (state.failure) throw new Refusal("unavailable", state.failure.error);
  const [taken] = state.backups;
  if (!taken) throw new Refusal("unavailable", "The server stopped before the backup was done.");
  warnOfMissing(session, taken);
  await session.report(taken, () => `Backed up ${formatContents(taken)} to ${taken.path}, on the server.`);
}

/** So that the next command finds the server, as the one before did. */
async function untilServed(session: Session): Promise<void> {
  for (let polls = 0; polls < RESTART_POLLS; polls++) {
    const server = liveServer(homeFrom(session.io.env));
    const answer = server && (await fetch(`${server.url}/api/health`).catch(() => null));
    if (answer) return void (await answer.text());
    await sleep(POLL_MS);
  }
  session.warn("The web server has not come back yet. See its log, or run `muster doctor`.");
}

function warnOfMissing(session: Session, { missing_files: missing }: Pick<Verified, "missing_files">): void {
  if (!missing) return;
  session.warn(
    `The backup lacks ${plural(missing, "attachment")} that had already been lost. \`muster repair\` names them.`,
  );
}

function warnOfDamage(session: Session, { damaged_files, lost_files }: Verified, was: "was" | "would be"): void {
  const lost = new Set(lost_files);
  for (const file of damaged_files) {
    const fate = lost.has(file)
      ? `No whole copy was found, so it ${was} left out`
      : `A whole copy ${was} taken from elsewhere`;
    session.warn(`The backup's copy of ${file} is missing or damaged. ${fate}.`);
  }
}

function formatKept({ cards, files, lost_files: lost }: Verified): string {
  const contents = formatContents({ cards, files: files === null ? null : files - lost.length });
  return lost.length > 0 ? `${contents} (${lost.length} lost)` : contents;
}

function formatContents({ cards, files }: { cards: number | null; files: number | null }): string {
  return `${plural(cards ?? 0, "card")}${files === null ? " (the database alone)" : ` and ${plural(files, "file")}`}`;
}

function formatTaken(taken: Taken): string[] {
  return [
    `Backed up ${formatContents(taken)} to ${taken.path}`,
    `It holds ${formatBytes(taken.bytes)}, and passed a trial restore. ` +
      `New since the last one: the database and ${plural(taken.copied_files, "file")} (${formatBytes(taken.copied_bytes)}).`,
  ];
}

function formatRestored(restored: Restored): string[] {
  const { backup, replaced, interrupted, restarted } = restored;
  return [
    `Restored ${formatKept(restored)} from ${backup}`,
    ...(replaced ? [formatReplaced(replaced)] : []),
    ...(interrupted.length > 0 ? [`Running then, and queued again: ${interrupted.join(", ")}`] : []),
    "Everything is paused, because work that was done after the backup would run again.",
    `${restarted ? "Look" : "Start Muster, look"} over the boards, then run \`muster resume --all\`.`,
  ];
}

function formatReplaced(folder: string): string {
  return existsSync(join(folder, "muster.db"))
    ? `What it replaced is kept. To undo this: muster restore ${folder}`
    : `The files that it replaced are kept in ${folder}`;
}

function formatState({ condition, running, proven_at, next_at, failure, settings, folder }: BackupsView): string[] {
  return [
    `Daily backup: ${condition}${running ? " (one is being taken)" : ""}`,
    ...facts({
      last: proven_at === null ? "none yet" : formatTime(proven_at),
      failed: failure && `${formatTime(failure.at)}: ${failure.error}`,
      next: next_at && formatTime(next_at),
      keeps: `${plural(settings.keep_days, "day")} and ${plural(settings.keep_weeks, "week")}`,
      folder,
    }),
  ];
}

function formatBackups(view: BackupsView): string[] {
  const rows = view.backups.map(({ name, created_at, cards, files, bytes }) => [
    name,
    formatTime(created_at),
    cards,
    files,
    formatBytes(bytes),
  ]);
  const list = table(["NAME", "TAKEN", "CARDS", "FILES", "SIZE"], rows, "No backups. `muster backup` takes one.");
  return [...formatState(view), "", ...list];
}
