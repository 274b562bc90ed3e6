import { existsSync, readdirSync, readFileSync, realpathSync, statSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { decodeText } from "@/lib/model/decode";
import { messageOf, Refusal } from "@/lib/model/errors";
import { DEFAULT_BOARD } from "@/lib/model/statuses";
import { errorCode } from "@/lib/platform/system/files";
import { isWithin } from "@/lib/platform/system/paths";

export interface BoardPlace {
  slug: string;
  /** For a board that Hermes has removed, the slug that it had. */
  formerSlug?: string;
  /** Null for a board that has only its board.json. */
  database: string | null;
  metadata: string;
  /** Holds attachments, logs and workspaces. */
  folder: string;
}

export interface Layout {
  /** Nothing outside it is read. */
  root: string;
  /** A whole home, with profiles and jobs, and not one board. */
  isHome: boolean;
  boards: BoardPlace[];
}

export function findLayout(path: string): Layout {
  const real = reach(path);
  const isFolder = statSync(real).isDirectory();
  if (!isFolder && !statSync(real).isFile()) throw refuse(`${path} is neither a folder nor a file.`);
  const root = isFolder ? real : dirname(real);
  const database = isFolder ? databaseIn(root) : real;
  if (basename(dirname(root)) === "boards" || (database && existsSync(join(root, "board.json")))) {
    return { root, isHome: false, boards: [{ ...boardIn(root), database }] };
  }

  const folder = join(root, "kanban");
  const metadata = join(folder, "boards", DEFAULT_BOARD, "board.json");
  const first = database ? [{ slug: DEFAULT_BOARD, database, metadata, folder }] : [];
  if (!isFolder) return { root, isHome: false, boards: first };

  const boardsIn = (parent: string): BoardPlace[] =>
    namesIn(parent)
      .map((name) => boardIn(join(parent, name)))
      .filter((board) => board.slug !== DEFAULT_BOARD && (board.database || existsSync(board.metadata)));
  const removed = boardsIn(join(folder, "boards", "_archived")).map((board) => ({
    ...board,
    formerSlug: board.slug.replace(/-\d{9,}(-\d+)?$/, ""),
  }));
  // Removing a board may leave its board.json behind.
  const named = boardsIn(join(folder, "boards")).filter(
    ({ slug, database }) => database || !removed.some(({ formerSlug }) => formerSlug === slug),
  );
  const boards = [...first, ...named, ...removed];
  if (boards.length === 0 && !["cron/jobs.json", "profiles"].some((name) => existsSync(join(root, name)))) {
    const hint = existsSync(join(root, ".hermes")) ? join(root, ".hermes") : "a folder such as ~/.hermes";
    throw refuse(`${path} is no Hermes home: it has no kanban.db, kanban/boards or cron/jobs.json. Name ${hint}.`);
  }
  return { root, isHome: true, boards };
}

function boardIn(folder: string): BoardPlace {
  const slug = basename(folder).toLowerCase();
  return { slug, database: databaseIn(folder), metadata: join(folder, "board.json"), folder };
}

function databaseIn(folder: string): string | null {
  return existsSync(join(folder, "kanban.db")) ? join(folder, "kanban.db") : null;
}

function reach(path: string): string {
  try {
    const real = realpathSync(path);
    if (statSync(real).isDirectory()) readdirSync(real);
    return real;
  } catch (error) {
    const absent = errorCode(error) === "ENOENT";
    throw refuse(absent ? `There is no ${path} on the server.` : `${path} cannot be read: ${messageOf(error)}.`);
  }
}

function refuse(message: string): Refusal {
  return new Refusal("invalid", message, { field: "path" });
}

export function namesIn(folder: string): string[] {
  try {
    return readdirSync(folder).sort();
  } catch (error) {
    if (errorCode(error) === "ENOENT" || errorCode(error) === "ENOTDIR") return [];
    throw refuse(`${folder} cannot be read: ${messageOf(error)}.`);
  }
}

/** The real path of a plain file, if it lies inside the root once its links are followed. */
export function fileWithin(root: string, path: string): string | null {
  try {
    const real = realpathSync(path);
    return isWithin(root, real) && statSync(real).isFile() ? real : null;
  } catch {
    return null;
  }
}

export function requireWithin(root: string, path: string): string {
  const real = fileWithin(root, path);
  if (!real) throw new Refusal("invalid", `${path} is no file inside ${root}, and links out of it are not followed.`);
  return real;
}

/** Undefined if there is no such file. Throws what is wrong with it. */
export function readJson(root: string, path: string): unknown {
  if (!existsSync(path)) return undefined;
  // Hermes accepts raw line breaks and tabs inside a string.
  const source = decodeText(readFileSync(requireWithin(root, path)), path).replace(
    /"[^"\\]*(?:\\.[^"\\]*)*"/gs,
    (one) => one.replace(/\p{Cc}/gu, (control) => JSON.stringify(control).slice(1, -1)),
  );
  try {
    return JSON.parse(source);
  } catch (error) {
    throw new Refusal("invalid", `${path} is not valid JSON: ${messageOf(error).replace(/\s+/g, " ")}.`);
  }
}
