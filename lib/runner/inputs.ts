import { createWriteStream, mkdirSync, renameSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { pipeline } from "node:stream/promises";
import type { Client, Output } from "@/lib/api/operations/types";
import { isRefusal } from "@/lib/model/errors";
import { WHOLE_CONTEXT_FILE } from "@/lib/model/guidance";
import { removeWithin } from "@/lib/platform/system/bounds";
import { isWithin } from "@/lib/platform/system/paths";
import { removeFolder } from "@/lib/platform/workspaces";
import { handOver, type Workplace } from "./workplace";

/** The server has said that it cannot give an input. The card must not run without it, and trying again would not help. */
export class InputProblem extends Error {}

/**
 * Gives the worker its own copy of the card's attachments and its parents' artifacts. What an earlier turn started may
 * still be running, so the folder is filled out of its reach, and appears whole.
 */
export async function layOutInputs(
  client: Client,
  card: string,
  { inputs, user }: Pick<Workplace, "inputs" | "user">,
  { files, context_is_cut: isCut }: Output<"runner.beginTurn">,
): Promise<void> {
  const runFolder = dirname(inputs);
  const draft = `${runFolder}.inputs`;
  await removeFolder(draft);
  for (const folder of [runFolder, draft]) mkdirSync(folder, { recursive: true });
  try {
    if (isCut) {
      const { context } = await client.call("cards.context", { id: card, whole: true });
      writeFileSync(join(draft, WHOLE_CONTEXT_FILE), context, { flag: "wx" });
    }
    for (const file of files) await fetchInto(draft, client, file);
    handOver(draft, user, true);
    await removeWithin({ root: runFolder }, ".", basename(inputs));
    renameSync(draft, inputs);
  } catch (error) {
    await removeFolder(draft);
    throw error;
  }
}

async function fetchInto(
  folder: string,
  client: Client,
  { attachment_id, path }: Output<"runner.beginTurn">["files"][number],
): Promise<void> {
  const target = join(folder, path);
  if (!isWithin(folder, target)) throw new InputProblem(`The input ${path} would land outside its folder.`);
  mkdirSync(dirname(target), { recursive: true });
  try {
    const { content } = await client.download("attachments.download", { attachment_id });
    await pipeline(content, createWriteStream(target, { flags: "wx" }));
  } catch (error) {
    // It was taken off its card after the turn began, and is no input any more.
    if (isRefusal(error, "not_found"))
      throw new InputProblem(`The input ${path} has just been removed. Unblock the card to go on without it.`);
    if (isRefusal(error, "conflict"))
      throw new InputProblem(`The input ${path} cannot be fetched. ${error.message} Then unblock the card.`);
    throw error;
  }
}
