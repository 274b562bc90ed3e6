import { createReadStream, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { attachmentName, type StagedBlob, stageBlob } from "@/lib/cards/attachments";
import { messageOf } from "@/lib/model/errors";
import { LIMITS } from "@/lib/model/limits";
import { RunLog } from "@/lib/platform/run-logs";
import { readIfPresent, writeAtomically } from "@/lib/platform/system/files";
import type { Draft } from "./draft";
import type { PastFile } from "./history";
import { fileWithin, namesIn } from "./layout";
import type { BoardImport } from "./session";

export interface FoundFile extends PastFile {
  /** Absent in a dry run. */
  blob?: StagedBlob;
}

/** Its stored path is another machine's, so only the end of it says where to look. */
export async function findAttachment(job: BoardImport, draft: Draft, file: PastFile): Promise<FoundFile | null> {
  const { root } = job.layout;
  const [stored, shown] = [file.storedPath, file.filename].map((path) => attachmentName.safeParse(path).data);
  const folder = join(job.place.folder, "attachments");
  const names = [stored, shown].flatMap((name) => (name ? [name, name.normalize("NFC"), name.normalize("NFD")] : []));
  try {
    const path = names.map((name) => fileWithin(root, join(folder, draft.sourceId, name))).find(Boolean);
    // A card's id must not lead to another of the home's files, such as its keys.
    if (!path || /[/\\]|^\.\.?$/.test(draft.sourceId)) throw new Error(`there is no such file in ${folder}`);
    if (statSync(path).size > LIMITS.attachmentBytes) throw new Error("it is over the size limit");
    const blob = job.dryRun ? undefined : await stageBlob(job.app.home, createReadStream(path));
    return { ...file, filename: shown ?? stored ?? "file", blob };
  } catch (error) {
    job.notes.about(job.slug, draft.card.id)("left_out", `The attachment "${file.filename}": ${messageOf(error)}.`);
    return null;
  }
}

/** The files of each card's log, oldest first: Hermes rotates ID.log to ID.log.1. */
export function findLogs({ place }: BoardImport): Map<string, string[]> {
  const logs = new Map<string, string[]>();
  const folder = join(place.folder, "logs");
  for (const name of namesIn(folder).sort((a, b) => b.localeCompare(a, "en", { numeric: true }))) {
    const id = /^(.+)\.log(?:\.\d+)?$/.exec(name)?.[1];
    if (id) logs.set(id, [...(logs.get(id) ?? []), join(folder, name)]);
  }
  return logs;
}

/** Hermes keeps one log for all of a card's runs, so it goes with the last. Says whether there was anything new. */
export async function carryLog(job: BoardImport, paths: string[], runId: number | undefined): Promise<boolean> {
  const files = paths.map((path) => {
    const file = fileWithin(job.layout.root, path);
    if (!file) throw new Error(`${path} is no file inside the home`);
    return file;
  });
  if (runId === undefined) return true;
  const log = new RunLog(job.app.home, { id: runId, boardSlug: job.slug });
  const receipt = join(log.folder, "imported");
  const sizes = files.map((file) => statSync(file).size).join();
  if (readIfPresent(receipt) === sizes) return false;
  if (job.dryRun) return true;
  rmSync(log.folder, { recursive: true, force: true });
  log.append("");
  for (const file of files) {
    for await (const chunk of createReadStream(file, { encoding: "utf8", highWaterMark: 4 * 1024 * 1024 })) {
      log.append(job.app.redactor.value(chunk as string));
    }
  }
  writeAtomically(receipt, sizes);
  return true;
}

export function noteScratch(job: BoardImport, { card, sourceId }: Draft): void {
  if (card.workspaceKind !== "scratch" || card.status === "done" || card.status === "archived") return;
  const folder = join(job.place.folder, "workspaces", sourceId);
  if (sourceId.length > 64 || namesIn(folder).length === 0) return;
  job.notes.about(job.slug, card.id)("left_out", `The scratch files in ${folder}. Attach any that it still needs.`);
}
