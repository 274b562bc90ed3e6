import { createHash } from "node:crypto";
import { closeSync, fstatSync, read } from "node:fs";
import { basename, relative, resolve } from "node:path";
import { promisify } from "node:util";
import type { Input, Upload } from "@/lib/api/operations/types";
import { isRefusal, messageOf } from "@/lib/model/errors";
import { formatBytes } from "@/lib/model/format";
import { LIMITS } from "@/lib/model/limits";
import { type Bounds, closedFolders, OutOfBounds, openWithin, realRoot } from "@/lib/platform/system/bounds";
import { errorCode } from "@/lib/platform/system/files";
import type { Home } from "@/lib/platform/system/home";
import { isWithin } from "@/lib/platform/system/paths";
import { isShortage } from "@/lib/platform/system/shortage";

const CHUNK_BYTES = 256 * 1024;

type Store = (file: { filename: string; path: string }, upload: Upload) => Promise<{ attachment_id: number }>;
export type Frozen = Input<"runner.settle">["artifacts"][number];

export interface Copied extends Frozen {
  /** Where it was in the workspace, and the digest of the very bytes that were stored. */
  copy?: { path: string; sha256: string };
}

export function boundsOf(home: Home, card: { workspace_kind: string }, workspace: string): Bounds {
  return { root: workspace, ...(card.workspace_kind === "dir" && { closed: closedFolders(home) }) };
}

/** A declared path as it goes on from the workspace, by its names alone. Null if it lies outside. */
export function pathIn(bounds: Bounds, declared: string): string | null {
  const path = resolve(bounds.root, declared);
  if (isWithin(bounds.root, path)) return relative(bounds.root, path);
  try {
    const real = realRoot(bounds);
    return isWithin(real, path) ? relative(real, path) : null;
  } catch {
    return null;
  }
}

/**
 * Copies the declared artifacts out of the workspace. Two with one name get their folders as a prefix: `a-report.txt`.
 */
export async function freezeArtifacts(
  store: Store,
  { bounds, uid }: { bounds: Bounds; uid?: number },
  declaredPaths: string[],
): Promise<Copied[]> {
  const paths = [...new Set(declaredPaths.flatMap((declared) => pathIn(bounds, declared) ?? []))];
  const copies = new Map<string | null, Omit<Copied, "declared">>();
  for (const path of paths) {
    const alone = paths.filter((other) => basename(other) === basename(path)).length === 1;
    const filename = alone ? basename(path) : path.replaceAll("/", "-");
    copies.set(path, await freeze((upload) => store({ filename, path }, upload), bounds, path, uid));
  }
  return declaredPaths.map((declared) => ({ declared, ...copies.get(pathIn(bounds, declared)) }));
}

async function freeze(
  store: (upload: Upload) => ReturnType<Store>,
  bounds: Bounds,
  path: string,
  ownerUid?: number,
): Promise<Omit<Copied, "declared">> {
  let file: number | undefined;
  try {
    file = openWithin(bounds, path);
    const { uid, size } = fstatSync(file);
    // A privileged runner must not be tricked into reading what the worker could not.
    if (ownerUid !== undefined && uid !== ownerUid) return { problem: "does not belong to the worker's user" };
    if (size > LIMITS.attachmentBytes)
      return { problem: `is over the limit of ${formatBytes(LIMITS.attachmentBytes)}` };
    const hash = createHash("sha256");
    const stored = await store(chunksOf(file, (chunk) => hash.update(chunk)));
    return { ...stored, copy: { path, sha256: hash.digest("hex") } };
  } catch (error) {
    if (error instanceof OutOfBounds)
      return { problem: `${error.fault}. Hand off a file of your own, or an archive of a folder` };
    if (isAbsent(error)) return {};
    if (isShortage(error)) throw error;
    if (isRefusal(error) && error.code !== "invalid" && error.code !== "too_large") throw error;
    return { problem: `could not be stored: ${messageOf(error)}` };
  } finally {
    if (file !== undefined) closeSync(file);
  }
}

/** Null if nothing is there, and empty for what could not be an artifact. */
export async function digestAt(bounds: Bounds, path: string): Promise<string | null> {
  let file: number | undefined;
  try {
    file = openWithin(bounds, path);
    const hash = createHash("sha256");
    let size = 0;
    for await (const chunk of chunksOf(file)) {
      size += chunk.length;
      if (size > LIMITS.attachmentBytes) return "";
      hash.update(chunk);
    }
    return hash.digest("hex");
  } catch (error) {
    if (isShortage(error)) throw error;
    return isAbsent(error) ? null : "";
  } finally {
    if (file !== undefined) closeSync(file);
  }
}

/** A stream would close the descriptor when it is given up, and its number may by then be another file's. */
async function* chunksOf(file: number, onChunk?: (chunk: Buffer) => void): AsyncGenerator<Buffer> {
  for (;;) {
    const { buffer, bytesRead } = await promisify(read)(file, Buffer.allocUnsafe(CHUNK_BYTES), 0, CHUNK_BYTES, null);
    if (bytesRead === 0) return;
    onChunk?.(buffer.subarray(0, bytesRead));
    yield buffer.subarray(0, bytesRead);
  }
}

function isAbsent(error: unknown): boolean {
  return errorCode(error) === "ENOENT" || errorCode(error) === "ENOTDIR";
}
