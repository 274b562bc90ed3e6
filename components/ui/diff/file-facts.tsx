import { TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import type { DiffFile } from "./parse";

export function FileFacts({ file, flagged }: { file: DiffFile; flagged: string[] }): ReactNode {
  return (
    <span className="flex shrink-0 items-center gap-1 font-normal tabular-nums">
      {flagged.includes(file.path) && (
        <TriangleAlert role="img" aria-label="A gate names this file" className="size-3 text-warn" />
      )}
      {file.added > 0 && <span className="text-ok">+{file.added}</span>}
      {file.removed > 0 && <span className="text-danger">−{file.removed}</span>}
    </span>
  );
}
