import { existsSync, realpathSync } from "node:fs";
import { basename, dirname, join, relative } from "node:path";
import type { VaultSnapshot } from "@/lib/model/views/vault";
import type { Environment } from "@/lib/system/environment";
import { sha256 } from "@/lib/system/random";
import { type NotesResult, replaceFile, replaceNotes, resolveFile } from "./files";
import { renderNotes } from "./notes";
import { project } from "./project";
import { commitFiles, openRepository, pushIfAhead } from "./repository";

export interface SyncOptions {
  /** Absolute, as is a folder for the notes. */
  out: string;
  /** True for a folder beside the file. */
  notes?: string | boolean;
  commit?: boolean;
  push?: boolean;
  env: Environment;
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
  const path = resolveFile(options.out);
  const git = options.commit || options.push ? await openRepository(dirname(path), options.env) : null;
  const folder = notesFolder(path, options.notes);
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
    commit: git && (await commitFiles(git, [path, ...(notes?.paths ?? [])], message)),
    pushed: git !== null && options.push === true && (await pushIfAhead(git)),
  };
}

function notesFolder(file: string, notes: SyncOptions["notes"]): string | undefined {
  if (!notes) return undefined;
  const folder =
    notes === true ? join(dirname(file), `${basename(file).replace(/(\.kanban|\.md)+$/i, "")} cards`) : notes;
  return existsSync(folder) ? realpathSync(folder) : folder;
}
