import { basename, dirname } from "node:path";
import { Refusal } from "@/lib/model/errors";
import { inReadTransaction, type TaskContext } from "@/lib/platform/context";
import { namesIn } from "@/lib/platform/system/files";
import { findInBackups, findInOtherFiles, nameWorkspaces } from "./elsewhere";
import { filesHold, foldersUnder } from "./files";
import { Findings } from "./findings";
import type { Needle } from "./needle";
import { findInRows } from "./rows";
import { describeFile } from "./stored-files";

/** All that a search found. Only the rows are not listed, since erasing walks them again. */
export interface Plan {
  needle: Needle | null;
  findings: Findings;
  /** Each log as its files. */
  logs: string[][];
  /** Hashes of stored files. */
  files: string[];
  uploads: number[];
}

const WAITING = "Files that wait for their card";

export async function searchForText(scope: TaskContext, needle: Needle): Promise<Plan> {
  const { home, database } = scope.app;
  const findings = new Findings();
  const plan: Plan = { needle, findings, logs: [], files: [], uploads: [] };
  await findInRows(scope, needle, findings);

  for await (const segments of foldersUnder(home.logs)) {
    if (!(await filesHold(segments, needle))) continue;
    const id = Number(basename(dirname(segments[0] ?? ""))) || -1;
    findings.add("Logs", (await database.read((db) => db.direct.one("Run", { id })))?.cardId);
    plan.logs.push(segments);
  }
  // The server's own log is its standard error, which is often sent to a file here.
  const serverLogs = namesIn(home.root).flatMap((name) => (name.endsWith(".log") ? home.path(name) : []));
  for (const path of serverLogs) {
    if (!(await filesHold([path], needle))) continue;
    findings.add("Logs");
    plan.logs.push([path]);
  }

  const holding = async (folder: string): Promise<string[]> => {
    const names: string[] = [];
    for await (const paths of foldersUnder(home.path(folder))) {
      for (const path of paths) if (await filesHold([path], needle)) names.push(basename(path));
    }
    return names;
  };
  plan.files = await holding("files");
  for (const sha256 of plan.files) await describeFile(scope, sha256, needle, findings);
  plan.uploads = (await holding("uploads")).map(Number);
  for (const _ of plan.uploads) findings.add(WAITING);

  await findInOtherFiles(home, needle, [home.logs, ...serverLogs, home.path("files"), home.path("uploads")], findings);
  await findInBackups(home, needle, findings);
  await inReadTransaction(scope, (ctx) => nameWorkspaces(ctx, findings));
  return plan;
}

/** Any attachment will do: a removed one, one of a hidden card, or one whose erasing was cut short. */
export async function searchForFile(scope: TaskContext, id: number): Promise<Plan> {
  const { home, database } = scope.app;
  const attachment = await database.read((db) => db.direct.one("Attachment", { id }));
  if (!attachment) throw new Refusal("not_found", `There is no attachment ${id}.`, { field: "attachment_id" });
  const { sha256 } = attachment;
  const findings = new Findings();
  await describeFile(scope, sha256, null, findings);
  const uploads = (await database.read((db) => db.direct.all("Upload", { sha256 }))).map((upload) => upload.id);
  for (const _ of uploads) findings.add(WAITING);
  await findInBackups(home, sha256, findings);
  await inReadTransaction(scope, (ctx) => nameWorkspaces(ctx, findings));
  return { needle: null, findings, logs: [], files: [sha256], uploads };
}
