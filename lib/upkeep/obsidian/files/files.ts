import {
  copyFileSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  statSync,
} from "node:fs";
import { basename, dirname, join } from "node:path";
import { decodeLossily } from "@/lib/model/decode";
import { Refusal } from "@/lib/model/errors";
import { readIfPresent, writeAtomically } from "@/lib/platform/system/files";
import { sha256 } from "@/lib/platform/system/random";
import { noteOpening } from "./notes";
import { OWN_KEY } from "./text";

const OWN_FILE = new RegExp(`^${OWN_KEY}:`, "m");

export interface Replaced {
  changed: boolean;
  /** Where a file that Muster had not written was copied first. */
  kept: string | null;
}

/** Follows links, because a rename would replace the link and not its target. */
export function resolveFile(path: string): string {
  if (!existsSync(dirname(path)) || !statSync(dirname(path)).isDirectory()) {
    throw new Refusal("not_found", `There is no folder ${dirname(path)}.`);
  }
  const stats = statSync(path, { throwIfNoEntry: false });
  if (stats?.isFile()) return realpathSync(path);
  if (stats) throw new Refusal("invalid", `${path} is not a file. Name the file to write, such as Board.md.`);
  return join(realpathSync(dirname(path)), basename(path));
}

export function replaceFile(path: string, text: string): Replaced {
  const stats = statSync(path, { throwIfNoEntry: false });
  const old = stats && readFileSync(path);
  if (old?.equals(Buffer.from(text))) return { changed: false, kept: null };
  const foreign = old && old.length > 0 && !OWN_FILE.test(decodeLossily(old.subarray(0, 1000)));
  const kept = foreign ? `${path}.${sha256(old).slice(0, 8)}.bak` : null;
  if (kept) copyFileSync(path, kept);
  writeAtomically(path, text, stats ? stats.mode & 0o777 : 0o644);
  return { changed: true, kept };
}

export interface NotesResult {
  folder: string;
  written: number;
  removed: number;
}

/** Removes only this board's own notes, of cards that are no longer in the file. */
export function replaceNotes(
  folder: string,
  board: string,
  notes: ReadonlyMap<string, string>,
): NotesResult & { paths: string[]; kept: string[] } {
  const stats = statSync(folder, { throwIfNoEntry: false });
  if (stats && !stats.isDirectory()) throw new Refusal("invalid", `${folder} is a file, and the notes need a folder.`);
  mkdirSync(folder, { recursive: true });
  const replaced = [...notes].map(([name, text]) => replaceFile(join(folder, name), text));
  const isOwnNote = (name: string): boolean =>
    readIfPresent(join(folder, name))?.startsWith(`${noteOpening(board)}"${name.slice(0, -".md".length)}"`) ?? false;
  const stale = readdirSync(folder, { withFileTypes: true })
    .filter((entry) => entry.isFile() && entry.name.endsWith(".md") && !notes.has(entry.name) && isOwnNote(entry.name))
    .map((entry) => entry.name);
  for (const name of stale) rmSync(join(folder, name));
  return {
    folder,
    written: replaced.filter(({ changed }) => changed).length,
    removed: stale.length,
    paths: [...notes.keys(), ...stale].map((name) => join(folder, name)),
    kept: replaced.flatMap(({ kept }) => kept ?? []),
  };
}
