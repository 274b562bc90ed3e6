import { existsSync, realpathSync } from "node:fs";
import { basename, dirname, join, relative } from "node:path";
import { Refusal } from "@/lib/model/errors";
import type { VaultSnapshot } from "@/lib/model/views/vault";
import { type Clock, systemClock } from "@/lib/platform/system/clock";
import type { Environment } from "@/lib/platform/system/environment";
import { isWithin } from "@/lib/platform/system/paths";
import { sha256 } from "@/lib/platform/system/random";
import { type NotesResult, replaceFile, replaceNotes, resolveFile } from "./files";
import { renderNotes } from "./notes";
import { project } from "./project";
import { commitFiles, openRepository, pushIfAhead, whenFree } from "./repository";

export interface SyncOptions {
  /** Absolute, as is a folder for the notes. */
  out: string;
  /** True for a folder beside the file. */
  notes?: string | boolean;
  commit?: boolean;
  push?: boolean;
  env: Environment;
  clock?: Clock;
}

export interface SyncResult {
  board: string;
  path: string;
  changed: boolean;
  sha256: string;
  cards: number;
  lists: Record<string, number>;
  notes: NotesResult | null;
  /** Copies of files that Muster had not written, and replaced. */
  kept: string[];
  commit: string | null;
  pushed: boolean;
}

export async function syncVault(snapshot: VaultSnapshot, options: SyncOptions): Promise<SyncResult> {
  const board = snapshot.board.slug;
  const { clock = systemClock } = options;
  const path = resolveFile(options.out);
  const git = options.commit || options.push ? await openRepository(dirname(path), options.env) : null;
  const folder = notesFolder(path, options.notes);
  if (git && folder && !isWithin(git.cwd, folder)) {
    throw new Refusal("invalid", `${folder} is outside the repository ${git.cwd}, so its notes cannot be committed.`);
  }
  const { markdown, lists } = project(snapshot, folder && relative(dirname(path), folder));

  // Notes first, so that the board never links to one that is not there yet.
  const notes = folder === undefined ? null : replaceNotes(folder, board, renderNotes(snapshot));
  const { changed, kept } = replaceFile(path, markdown);
  const message = `Sync the Muster board ${board}`;
  return {
    board,
    path,
    changed,
    sha256: sha256(markdown),
    cards: snapshot.cards.length,
    lists,
    notes: notes && { folder: notes.folder, written: notes.written, removed: notes.removed },
    kept: [kept ?? [], notes?.kept ?? []].flat(),
    commit: git && (await whenFree(clock, () => commitFiles(git, [path, ...(notes?.paths ?? [])], message))),
    pushed: git !== null && options.push === true && (await whenFree(clock, () => pushIfAhead(git))),
  };
}

function notesFolder(file: string, notes: SyncOptions["notes"]): string | undefined {
  if (!notes) return undefined;
  const folder =
    notes === true ? join(dirname(file), `${basename(file).replace(/(\.kanban|\.md)+$/i, "")} cards`) : notes;
  return followLinks(folder);
}

/** The end of the path need not exist yet. */
function followLinks(path: string): string {
  return existsSync(path) ? realpathSync(path) : join(followLinks(dirname(path)), basename(path));
}
