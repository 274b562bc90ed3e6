// The places that erasing only names: they are not Muster's to change, or are out of its reach.
import { existsSync } from "node:fs";
import { basename, join } from "node:path";
import { LOCAL_HOST } from "@/lib/model/access";
import type { Context } from "@/lib/platform/context";
import { copiedRowsHolding } from "@/lib/platform/db";
import { listBackups } from "@/lib/platform/system/backup-catalog";
import { namesIn } from "@/lib/platform/system/files";
import type { Home } from "@/lib/platform/system/home";
import { DATABASE } from "../backups/listing";
import { filesHold, foldersUnder } from "./files";
import type { Findings } from "./findings";
import type { Needle } from "./needle";

const ALWAYS =
  "Copies outside the data folder: exported archives, Obsidian vaults, agents' own sessions, model providers, and " +
  "wherever the server's standard error is kept. If it is a secret, replace it too.";

/** Backups, and what restores and repairs have set aside. With no needle, they are searched for the stored file. */
export async function findInBackups(home: Home, sought: Needle | string, findings: Findings): Promise<void> {
  const setAside = namesIn(home.replaced).map((name) => join(home.replaced, name));
  // Backups share most of their files, which are named by their hash.
  const known = new Map<string, boolean>();
  async function holds(backup: string): Promise<boolean> {
    if (backup.endsWith(".db")) return typeof sought !== "string" && databaseHolds(backup, sought);
    for await (const paths of foldersUnder(backup)) {
      for (const path of paths) {
        if (typeof sought === "string" ? basename(path) === sought : await fileHolds(path, sought)) return true;
      }
    }
    const database = join(backup, DATABASE);
    return (
      typeof sought !== "string" &&
      !setAside.includes(backup) &&
      existsSync(database) &&
      databaseHolds(database, sought)
    );
  }
  async function fileHolds(path: string, needle: Needle): Promise<boolean> {
    const key = /^[0-9a-f]{64}$/.test(basename(path)) ? basename(path) : path;
    known.set(key, known.get(key) ?? (await filesHold([path], needle)));
    return known.get(key) === true;
  }
  for (const path of [...listBackups(home).map((backup) => backup.path), ...setAside]) {
    // One that cannot be read is not known to be clean.
    if (await holds(path).catch(() => true)) findings.backups.push(path);
  }
}

/** A long value is spread over pages, so the file's bytes alone do not tell. */
async function databaseHolds(file: string, needle: Needle): Promise<boolean> {
  for await (const { rows } of copiedRowsHolding(file, needle.anchors)) {
    if (rows.some(({ values }) => Object.values(values).some((value) => value && needle.isIn(value)))) return true;
  }
  return false;
}

/** Skills, memory, scripts, and whatever else lies in the data folder. */
export async function findInOtherFiles(
  home: Home,
  needle: Needle,
  covered: string[],
  findings: Findings,
): Promise<void> {
  // Closing any descriptor of the database would drop this process's locks on it.
  const database = ["", "-wal", "-shm"].map((suffix) => home.database + suffix);
  const skipped = [...covered, ...database, home.backups, home.replaced, home.workspaces];
  for await (const paths of foldersUnder(home.root, skipped)) {
    for (const path of paths) {
      if (await filesHold([path], needle).catch(() => false))
        findings.remains.add(`The file ${needle.replaceText(path)}.`);
    }
  }
}

/** What the workers of the cards concerned have been given. */
export async function nameWorkspaces({ db }: Context, findings: Findings): Promise<void> {
  for (const id of findings.cards) {
    const [card] = await db.direct.all("Card", { id }, ["workspacePath", "workspaceHost", "currentRunId", "startedAt"]);
    if (card?.currentRunId) {
      findings.remains.add(
        `Run ${card.currentRunId} of ${id} is under way, and may repeat it. Erase again once it has ended.`,
      );
    }
    if (!card?.workspacePath || !card.startedAt) continue;
    const isHere = (card.workspaceHost ?? LOCAL_HOST) === LOCAL_HOST;
    if (isHere && !existsSync(card.workspacePath)) continue;
    findings.remains.add(
      `The workspace of ${id} may hold it: ${card.workspacePath}${isHere ? "" : ` on ${card.workspaceHost}`}.`,
    );
  }
  findings.remains.add(ALWAYS);
}
