import { GitBranch } from "lucide-react";
import type { ReactNode } from "react";
import { plural } from "@/lib/model/format";
import type { ChangesView } from "@/lib/model/views/history";

const LISTED_FILES = 50;

export function Changes({ changes, board }: { changes: ChangesView; board: string }): ReactNode {
  const { branch, commit, files, file_count: count, diff_id } = changes;
  return (
    <section aria-label="Changes" className="panel flex flex-col gap-1.5 p-3.5">
      <h3 className="flex flex-wrap items-center gap-1.5 font-medium">
        <GitBranch className="size-3.5 text-muted" /> {count === 0 ? "No file" : plural(count, "file")} changed
        <code className="font-normal text-muted text-xs">
          {branch} · {commit.slice(0, 8)}
        </code>
        {diff_id !== null && (
          <a
            href={`/api/v1/boards/${board}/attachments/${diff_id}`}
            download
            className="link ms-auto font-normal text-xs"
          >
            Download the diff
          </a>
        )}
      </h3>
      {files.slice(0, LISTED_FILES).map(({ path, added, removed }) => (
        <p key={path} className="flex gap-2 font-mono text-xs">
          <bdi className="wrap-anywhere flex-1">{path}</bdi>
          {added === null ? "binary" : <span className="text-ok">+{added}</span>}
          {removed !== null && <span className="text-danger">−{removed}</span>}
        </p>
      ))}
      {count > LISTED_FILES && <p className="text-muted text-xs">And {plural(count - LISTED_FILES, "more file")}.</p>}
    </section>
  );
}
