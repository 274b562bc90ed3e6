import { createHash } from "node:crypto";
import {
  createReadStream,
  createWriteStream,
  existsSync,
  mkdirSync,
  type ReadStream,
  renameSync,
  rmSync,
} from "node:fs";
import { dirname } from "node:path";
import { pipeline } from "node:stream/promises";
import { Refusal } from "@/lib/model/errors";
import { formatBytes } from "@/lib/model/format";
import { LIMITS } from "@/lib/model/limits";
import type { Upload } from "@/lib/platform/context";
import { flush } from "@/lib/platform/system/files";
import type { Home } from "@/lib/platform/system/home";
import { randomHex } from "@/lib/platform/system/random";

export interface StagedBlob {
  path: string;
  size: number;
  sha256: string;
}

/** Files are stored by their hash, so no name that a user chose ever reaches the disk. */
export function blobPath(home: Home, sha256: string): string {
  return home.path("files", sha256.slice(0, 2), sha256);
}

/** Checks the file against its hash first, since a response that has begun can no longer become a refusal. */
export async function openBlob(home: Home, sha256: string, filename: string): Promise<ReadStream> {
  const path = blobPath(home, sha256);
  const refuse = (problem: string): Refusal =>
    new Refusal("conflict", `The content of ${filename} is ${problem}. \`muster repair\` takes it from a backup.`);
  if (!existsSync(path)) throw refuse("missing from the data folder");
  const hash = createHash("sha256");
  for await (const chunk of createReadStream(path)) hash.update(chunk);
  if (hash.digest("hex") !== sha256) throw refuse("damaged");
  return createReadStream(path);
}

export interface SizeLimit {
  bytes: number;
  of: string;
}

const ATTACHMENT: SizeLimit = { bytes: LIMITS.attachmentBytes, of: "attachment" };

export function overSizeLimit({ bytes, of }: SizeLimit = ATTACHMENT): Refusal {
  return new Refusal("too_large", `The ${of} is over the limit of ${formatBytes(bytes)}.`);
}

/** Streams an upload to a temporary file, flushed to the disk. */
export async function stageBlob(home: Home, upload: Upload, limit = ATTACHMENT): Promise<StagedBlob> {
  mkdirSync(home.path("tmp"), { recursive: true });
  const path = home.path("tmp", randomHex(12));
  const hash = createHash("sha256");
  let size = 0;
  async function* measured(): AsyncGenerator<Uint8Array> {
    for await (const chunk of upload) {
      size += chunk.length;
      if (size > limit.bytes) throw overSizeLimit(limit);
      hash.update(chunk);
      yield chunk;
    }
  }
  const file = createWriteStream(path, { mode: 0o400, flush: true });
  const closed = new Promise<void>((resolve) => file.once("close", resolve));
  try {
    await pipeline(measured(), file);
  } catch (error) {
    await closed;
    rmSync(path, { force: true });
    throw error;
  }
  return { path, size, sha256: hash.digest("hex") };
}

/** Called before the row commits, so that no row ever names a file that is not there. */
export function keepBlob(home: Home, blob: StagedBlob): void {
  const target = blobPath(home, blob.sha256);
  if (mkdirSync(dirname(target), { recursive: true })) flush(home.path("files"));
  renameSync(blob.path, target);
  flush(dirname(target));
}

export function discardBlob(blob: StagedBlob): void {
  rmSync(blob.path, { force: true });
}
