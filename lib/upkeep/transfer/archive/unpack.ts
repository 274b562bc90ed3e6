import { createHash } from "node:crypto";
import { createWriteStream, readFileSync, statfsSync } from "node:fs";
import { join } from "node:path";
import { pipeline } from "node:stream/promises";
import { createGunzip } from "node:zlib";
import { extract, type Header } from "tar-stream";
import type { StagedBlob } from "@/lib/cards/attachments";
import { isRefusal, messageOf, Refusal } from "@/lib/model/errors";
import { clip, formatBytes } from "@/lib/model/format";
import { LIMITS } from "@/lib/model/limits";
import type { Upload } from "@/lib/platform/context";
import { errorCode } from "@/lib/platform/system/files";
import * as format from "./format";

const GIB = 1024 ** 3;
/** Past the allowance, an archive may grow only this many times. Boards shrink far less; bombs far more. */
const MAX_RATIO = 200;
const MAX_MANIFEST_BYTES = 1024 * 1024;
const MAX_ENTRY_BYTES = 4 * LIMITS.attachmentBytes;
const SPARE_DISK_BYTES = 64 * 1024 * 1024;

export interface Unpacked {
  manifest: format.Manifest;
  /** By name in the archive. On the disk they are numbered, so no name from outside becomes a path. */
  entries: Map<string, StagedBlob>;
}

interface Options {
  folder: string;
  allowanceGib: number;
}

export async function unpack(upload: Upload, { folder, allowanceGib }: Options): Promise<Unpacked> {
  const tar = extract();
  const gunzip = createGunzip();
  const entries = new Map<string, StagedBlob>();
  let manifest: format.Manifest | undefined;

  const { bavail, bsize } = statfsSync(folder);
  async function* bounded(chunks: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
    let size = 0;
    for await (const chunk of chunks) {
      size += chunk.length;
      if (size > Math.max(allowanceGib * GIB, MAX_RATIO * gunzip.bytesWritten)) throw bomb(size, gunzip.bytesWritten);
      if (size > bavail * bsize - SPARE_DISK_BYTES) {
        throw new Refusal(
          "too_large",
          `The archive unpacks to more than the ${formatBytes(bavail * bsize)} that is free.`,
        );
      }
      yield chunk;
    }
  }

  // The first failure is the cause. What it tears down fails too, and says less.
  let cause: unknown;
  const fail = (error: unknown): void => {
    cause ??= error;
    tar.destroy();
  };
  const fed = pipeline(upload, gunzip, bounded, tar as unknown as NodeJS.WritableStream).catch(fail);
  try {
    for await (const entry of tar) {
      const { name } = entry.header;
      requireExpected(entry.header, entries);
      const staged = await stage(entry as AsyncIterable<Buffer>, join(folder, String(entries.size)), name);
      entries.set(name, staged);
      if (name === format.MANIFEST) manifest = format.readManifest(readFileSync(staged.path, "utf8"));
    }
  } catch (error) {
    if (isRefusal(error)) throw error;
    fail(error);
  }
  await fed;
  if (cause) throw explain(cause, manifest !== undefined);
  if (!manifest) throw format.notAnArchive("it is empty");
  return { manifest, entries };
}

function requireExpected({ name, type, size }: Header, before: Map<string, unknown>): void {
  const shown = JSON.stringify(clip(name, 200));
  if (/^([/\\]|[a-z]:)/i.test(name) || name.split(/[/\\]/).includes("..")) {
    throw format.refuseArchive(`The archive's entry ${shown} has a path that leads outside it.`);
  }
  if (type === "link" || type === "symlink") throw format.refuseArchive(`The archive's entry ${shown} is a link.`);
  if (before.size === 0 && name !== format.MANIFEST) throw format.notAnArchive(`it starts with ${shown}`);
  if (type !== "file") throw format.refuseArchive(`The archive's entry ${shown} is not a plain file.`);
  const known =
    [format.MANIFEST, format.PEOPLE, format.CHECKSUMS].includes(name) ||
    [format.ROWS_ENTRY, format.FILE_ENTRY, format.LOG_ENTRY].some((pattern) => pattern.test(name));
  if (!known) throw format.refuseArchive(`The archive's entry ${shown} is no part of a board.`);
  if (before.has(name)) throw format.damaged(`it holds ${shown} twice`);
  const usual = format.FILE_ENTRY.test(name) ? LIMITS.parcelBytes : LIMITS.attachmentBytes;
  const limit = { [format.MANIFEST]: MAX_MANIFEST_BYTES, [format.CHECKSUMS]: MAX_ENTRY_BYTES }[name] ?? usual;
  if (size > limit) {
    throw new Refusal("too_large", `The archive's entry ${shown} is over the limit of ${formatBytes(limit)}.`);
  }
}

async function stage(content: AsyncIterable<Buffer>, path: string, name: string): Promise<StagedBlob> {
  const hash = createHash("sha256");
  let size = 0;
  async function* measured(): AsyncGenerator<Buffer> {
    for await (const chunk of content) {
      size += chunk.length;
      hash.update(chunk);
      yield chunk;
    }
  }
  const isBlob = format.FILE_ENTRY.test(name);
  const file = createWriteStream(path, { mode: isBlob ? 0o400 : 0o600, flush: isBlob });
  const closed = new Promise<void>((resolve) => file.once("close", resolve));
  await pipeline(measured(), file).finally(() => closed);
  return { path, size, sha256: hash.digest("hex") };
}

function bomb(unpacked: number, packed: number): Refusal {
  return new Refusal(
    "too_large",
    `${formatBytes(packed)} of the archive unpacks to over ${formatBytes(unpacked)}, as a decompression bomb does. ` +
      "Nothing was imported. If you trust it, import it with the CLI and a higher limit.",
    { flag: "--max-unpacked" },
  );
}

function explain(error: unknown, begun: boolean): unknown {
  const code = errorCode(error);
  if (isRefusal(error) || (error as NodeJS.ErrnoException).syscall) return error;
  if (code === "Z_BUF_ERROR" || /Unexpected end/i.test(messageOf(error))) {
    return format.refuseArchive("The archive is cut off before its end. Copy or export it again.");
  }
  return begun ? format.damaged(messageOf(error)) : format.notAnArchive("it is not a tar.gz");
}
