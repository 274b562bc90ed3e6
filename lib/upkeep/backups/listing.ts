// A backup is a folder: its manifest, the database, a listing of every other file, and their contents by hash.
import { join } from "node:path";
import { z } from "zod";
import { Refusal } from "@/lib/model/errors";
import type { Manifest } from "@/lib/platform/system/backup-catalog";
import { readIfPresent } from "@/lib/platform/system/files";
import { sha256 } from "@/lib/platform/system/random";

export const DATABASE = "muster.db";
export const LISTING = "files.json";
export const BLOBS = "files";
/** Copied as they are. Of `files`, only what the database names is. */
export const FOLDERS = ["logs", "memory", "plugins", "sample", "scripts", "skills", "uploads"];

const path = z.string().refine((text) => {
  const parts = text.split("/");
  return [BLOBS, ...FOLDERS].includes(parts[0] ?? "") && parts.every((part) => !["", ".", ".."].includes(part));
});
const mode = z.int().min(0).max(0o777);

const entrySchema = z.discriminatedUnion("type", [
  z.object({ type: z.literal("folder"), path }),
  z.object({ type: z.literal("link"), path, target: z.string() }),
  z.object({
    type: z.literal("file"),
    path,
    mode,
    size: z.int(),
    sha256: z.string().regex(/^[0-9a-f]{64}$/),
    modified_ms: z.number(),
    /** Unlike the other time, a program cannot set it. With the size, it tells that a file is unchanged. */
    changed_ms: z.number(),
  }),
]);
export type Entry = z.output<typeof entrySchema>;
export type FileEntry = Extract<Entry, { type: "file" }>;

export function objectPath(backup: string, hash: string): string {
  return join(backup, "objects", hash.slice(0, 2), hash);
}

export function readListing(backup: string, manifest: Manifest): Entry[] {
  const text = readIfPresent(join(backup, LISTING));
  const wayOut = `To restore its database alone, give the path of its ${DATABASE}, and then run \`muster repair\``;
  if (text === null) throw unsound(backup, `its ${LISTING} is missing. ${wayOut}`);
  if (sha256(text) !== manifest.listing_sha256)
    throw unsound(backup, `${LISTING} has changed since it was written. ${wayOut}`);
  const parsed = z.array(entrySchema).safeParse(JSON.parse(text));
  if (!parsed.success) throw unsound(backup, `${LISTING} lists something that is not part of a data folder`);
  return parsed.data;
}

export function unsound(backup: string, problem: string): Refusal {
  return new Refusal("conflict", `The backup ${backup} cannot be restored: ${problem}.`);
}
