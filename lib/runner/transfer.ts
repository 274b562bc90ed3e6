import { constants, createWriteStream, mkdirSync, rmSync } from "node:fs";
import { open, realpath } from "node:fs/promises";
import { basename, dirname, join, relative, resolve } from "node:path";
import { pipeline } from "node:stream/promises";
import type { Client, Input, Output, Upload } from "@/lib/api/operations/types";
import { isRefusal, messageOf } from "@/lib/model/errors";
import { formatBytes } from "@/lib/model/format";
import { LIMITS } from "@/lib/model/limits";
import { errorCode } from "@/lib/platform/system/files";
import { isWithin } from "@/lib/platform/system/paths";

type Store = (filename: string, upload: Upload) => Promise<{ attachment_id: number }>;
type Frozen = Input<"runner.settle">["artifacts"][number];

/** Gives the worker its own copy of the card's attachments and its parents' artifacts. */
export async function layOutInputs(
  client: Client,
  folder: string,
  files: Output<"runner.beginTurn">["files"],
): Promise<void> {
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder, { recursive: true });
  for (const { attachment_id, path } of files) {
    const target = join(folder, path);
    if (!isWithin(folder, target)) throw new Error(`The input ${path} would land outside its folder`);
    mkdirSync(dirname(target), { recursive: true });
    const { content } = await client.download("attachments.download", { attachment_id });
    await pipeline(content, createWriteStream(target, { flags: "wx" }));
  }
}

/**
 * Copies the declared artifacts out of the workspace. Two with one name get their folders as a prefix: `a-report.txt`.
 */
export async function freezeArtifacts(
  store: Store,
  { workspace, uid }: { workspace: string; uid?: number },
  paths: string[],
): Promise<Frozen[]> {
  const frozen: Frozen[] = [];
  for (const declared of paths) {
    const alone = paths.filter((other) => basename(other) === basename(declared)).length === 1;
    const filename = alone
      ? basename(declared)
      : relative(workspace, resolve(workspace, declared)).replaceAll("/", "-");
    frozen.push(await freeze((upload) => store(filename, upload), workspace, declared, uid));
  }
  return frozen;
}

/** Nothing outside the workspace is read, by path or by symbolic link. */
async function freeze(
  store: (upload: Upload) => ReturnType<Store>,
  workspace: string,
  declared: string,
  ownerUid?: number,
): Promise<Frozen> {
  try {
    const path = await realpath(resolve(workspace, declared));
    if (!isWithin(await realpath(workspace), path)) return { declared };
    // Without O_NONBLOCK, opening a named pipe would wait for ever.
    const file = await open(path, constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK);
    try {
      const stats = await file.stat();
      if (!stats.isFile()) return { declared, problem: "is not a regular file; put a folder in an archive first" };
      // A privileged runner must not be tricked into reading what the worker could not.
      if (ownerUid !== undefined && stats.uid !== ownerUid)
        return { declared, problem: "does not belong to the worker's user" };
      if (stats.size > LIMITS.attachmentBytes) {
        return { declared, problem: `is over the limit of ${formatBytes(LIMITS.attachmentBytes)}` };
      }
      return { declared, ...(await store(file.createReadStream({ autoClose: false }))) };
    } finally {
      await file.close();
    }
  } catch (error) {
    if (errorCode(error) === "ENOENT") return { declared };
    if (isRefusal(error) && error.code !== "invalid" && error.code !== "too_large") throw error;
    return { declared, problem: `could not be stored: ${messageOf(error)}` };
  }
}
