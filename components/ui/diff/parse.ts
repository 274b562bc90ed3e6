import { parsePatch, type StructuredPatch, type StructuredPatchHunk } from "diff";

export interface DiffLine {
  kind: "line";
  path: string;
  sign: "+" | "-" | " ";
  text: string;
  old: number | null;
  new: number | null;
  /** The neighbours that it is highlighted with, itself included. */
  block: DiffLine[];
}

export interface DiffFile {
  kind: "file";
  path: string;
  /** What happened to it, besides changed lines. */
  facts: string[];
  added: number;
  removed: number;
  /** Its place among the rows. */
  row: number;
}

export type DiffRow = DiffFile | DiffLine | { kind: "note"; text: string };

/** Highlighting goes block by block as lines come into view, so its cost does not grow with the diff. */
const BLOCK_LINES = 200;

/** Flattens a diff made by git into the rows of one list. */
export function parseDiff(diff: string): DiffRow[] {
  const rows: DiffRow[] = [];
  for (const section of diff.split(/\n(?=diff --git )/)) {
    if (section.trim() === "") continue;
    const patch = parseSection(section);
    const lines = section.split("\n");
    const file: DiffFile = {
      kind: "file",
      path: patch ? pathOf(patch) : (lines[0] ?? "").replace(/^diff --git .* b\//, ""),
      facts: patch ? factsOf(patch) : ["incomplete, shown as it is"],
      added: 0,
      removed: 0,
      row: rows.length,
    };
    rows.push(file);
    // Whatever cannot be parsed is still shown: a reviewer must never see less than there is.
    if (!patch) for (const text of lines) rows.push({ kind: "note", text });
    for (const hunk of patch?.hunks ?? []) addHunk(rows, file, hunk);
  }
  return rows;
}

function parseSection(section: string): StructuredPatch | undefined {
  try {
    const patches = parsePatch(section);
    return patches.length === 1 ? patches[0] : undefined;
  } catch {
    return undefined;
  }
}

function withoutPrefix(name = ""): string {
  return name.replace(/^[ab]\//, "");
}

function pathOf({ oldFileName, newFileName }: StructuredPatch): string {
  return withoutPrefix(newFileName === "/dev/null" ? oldFileName : newFileName);
}

function factsOf({ isCreate, isDelete, isRename, isBinary, oldFileName, oldMode, newMode }: StructuredPatch): string[] {
  return [
    isCreate && "new",
    isDelete && "deleted",
    isRename && `renamed from ${withoutPrefix(oldFileName)}`,
    isBinary && "binary",
    newMode === "120000" && "symbolic link",
    oldMode && newMode && oldMode !== newMode && `mode ${oldMode} to ${newMode}`,
  ].filter((fact) => typeof fact === "string");
}

function addHunk(rows: DiffRow[], file: DiffFile, { oldStart, newStart, lines }: StructuredPatchHunk): void {
  if (newStart > 1) rows.push({ kind: "note", text: `⋯ line ${newStart}` });
  const next = { old: oldStart, new: newStart };
  let block: DiffLine[] = [];
  for (const raw of lines) {
    const text = raw.slice(1);
    if (raw.startsWith("\\")) {
      rows.push({ kind: "note", text: text.trim() });
      continue;
    }
    const sign = raw[0] === "+" || raw[0] === "-" ? raw[0] : " ";
    if (sign === "+") file.added++;
    if (sign === "-") file.removed++;
    if (block.length === BLOCK_LINES) block = [];
    const numbers = { old: sign === "+" ? null : next.old++, new: sign === "-" ? null : next.new++ };
    const line: DiffLine = { kind: "line", path: file.path, sign, text, block, ...numbers };
    block.push(line);
    rows.push(line);
  }
}
