import { Folder, GitMerge } from "lucide-react";
import { memo, type ReactNode } from "react";
import { FileFacts } from "./file-facts";
import type { DiffFile } from "./parse";

export type FileNotes = ReadonlyMap<string, string>;

interface TreeProps {
  files: DiffFile[];
  flagged: string[];
  notes?: FileNotes;
  onPick: (file: DiffFile) => void;
  depth?: number;
}

export const FileTree = memo(function Tree({ files, flagged, notes, onPick, depth = 0 }: TreeProps): ReactNode {
  const folders = new Map<string, DiffFile[]>();
  const leaves: DiffFile[] = [];
  for (const file of files) {
    const [name = "", ...rest] = file.path.split("/").slice(depth);
    if (rest.length === 0) leaves.push(file);
    else folders.get(name)?.push(file) ?? folders.set(name, [file]);
  }
  return (
    <ul className={depth > 0 ? "ms-2.5 border-s ps-1" : undefined}>
      {[...folders].map(([name, inside]) => (
        <li key={name}>
          <details open>
            <summary className="flex items-center gap-1 rounded px-1.5 py-1 text-muted hover:bg-hover">
              <Folder className="size-3 shrink-0" /> <bdi className="truncate">{name}</bdi>
            </summary>
            <FileTree files={inside} flagged={flagged} notes={notes} onPick={onPick} depth={depth + 1} />
          </details>
        </li>
      ))}
      {leaves.map((file) => (
        <li key={file.row}>
          <button
            type="button"
            title={file.path}
            onClick={() => onPick(file)}
            className="flex w-full items-center gap-1.5 rounded px-1.5 py-1 text-start hover:bg-hover"
          >
            <bdi className="flex-1 truncate">{file.path.split("/").at(-1)}</bdi>
            {notes?.has(file.path) && (
              <GitMerge role="img" aria-label={notes.get(file.path)} className="size-3 shrink-0 text-accent" />
            )}
            <FileFacts file={file} flagged={flagged} />
          </button>
        </li>
      ))}
    </ul>
  );
});
