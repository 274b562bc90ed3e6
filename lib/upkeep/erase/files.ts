import { constants } from "node:fs";
import { type FileHandle, open, readdir } from "node:fs/promises";
import { join } from "node:path";
import { errorCode } from "@/lib/platform/system/files";
import { BLANK, type Needle } from "./needle";

const CHUNK_BYTES = 4 * 1024 * 1024;

interface Piece {
  path: string;
  start: number;
  end: number;
}

const isGone = (error: unknown): boolean => ["ENOENT", "ENOTDIR"].includes(errorCode(error) ?? "");

/** The plain files under a folder, each folder's together and in order. No link is followed. */
export async function* foldersUnder(folder: string, skipped: string[] = []): AsyncGenerator<string[]> {
  const entries = await readdir(folder, { withFileTypes: true }).catch((error) => {
    if (isGone(error)) return [];
    throw error;
  });
  const kept = entries.filter(({ name }) => !skipped.includes(join(folder, name)));
  const files = kept.filter((entry) => entry.isFile()).map(({ name }) => join(folder, name));
  if (files.length > 0) yield files.sort();
  for (const entry of kept) if (entry.isDirectory()) yield* foldersUnder(join(folder, entry.name), skipped);
}

async function opened(path: string, flags: number): Promise<FileHandle | null> {
  try {
    return await open(path, flags | constants.O_NOFOLLOW | constants.O_NONBLOCK);
  } catch (error) {
    if (isGone(error)) return null;
    throw error;
  }
}

/** Where the text lies in files that are read as one, as the segments of a log are. */
async function* piecesIn(paths: string[], needle: Needle): AsyncGenerator<Piece> {
  const files: Piece[] = [];
  let [window, read] = [Buffer.alloc(0), 0];
  for (const path of paths) {
    const file = await opened(path, constants.O_RDONLY);
    if (!file) continue;
    const extent = { path, start: read, end: read };
    files.push(extent);
    try {
      const highWaterMark = Math.min(CHUNK_BYTES, (await file.stat()).size + 1);
      for await (const chunk of file.createReadStream({ highWaterMark, autoClose: false })) {
        window = Buffer.concat([window.subarray(-needle.reach), chunk]);
        read += chunk.length;
        extent.end = read;
        const offset = read - window.length;
        for (const [from, to] of needle.find(window).flat()) {
          for (const { path, start, end } of files) {
            const piece = {
              path,
              start: Math.max(offset + from, start) - start,
              end: Math.min(offset + to, end) - start,
            };
            if (piece.start < piece.end) yield piece;
          }
        }
      }
    } finally {
      await file.close();
    }
  }
}

export async function filesHold(paths: string[], needle: Needle): Promise<boolean> {
  for await (const _ of piecesIn(paths, needle)) return true;
  return false;
}

/**
 * Overwrites the text where it lies. A run that is appending loses nothing, and those who follow its log keep their
 * place. A backup has copies of logs, and shares those only with other backups.
 */
export async function blankInFiles(paths: string[], needle: Needle): Promise<void> {
  const pieces: Piece[] = [];
  for await (const piece of piecesIn(paths, needle)) pieces.push(piece);
  for (const path of new Set(pieces.map((piece) => piece.path))) {
    const file = await opened(path, constants.O_WRONLY);
    if (!file) continue;
    try {
      const { atime, mtime, size } = await file.stat();
      for (const { start, end } of pieces.filter((piece) => piece.path === path)) {
        await file.write(BLANK.repeat(end - start), start);
      }
      await file.sync();
      // A log's time says when its worker last spoke, and when `gc` may take it.
      if ((await file.stat()).size === size) await file.utimes(atime, mtime);
    } finally {
      await file.close();
    }
  }
}
