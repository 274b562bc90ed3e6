import { Download, GitBranch } from "lucide-react";
import { lazy, type ReactNode, Suspense, useState } from "react";
import { attachmentUrl } from "@/components/data/api";
import { Button } from "@/components/ui/button";
import { buttonClass } from "@/components/ui/button-class";
import { decodeLossily } from "@/lib/model/decode";
import { plural } from "@/lib/model/format";
import type { ChangesView } from "@/lib/model/views/history";
import { AttachmentText } from "./attachment-text";

// The grammars are large, and most pages show no diff.
const CommentedDiff = lazy(() => import("@/components/shared/line-comments/commented-diff"));

interface ChangesProps {
  changes: ChangesView;
  board: string;
  /** Paths that a gate names. */
  flagged: string[];
  /** The card that line comments are for, if the viewer may write them. */
  commentOn?: string;
}

export function Changes({ changes, board, flagged, commentOn }: ChangesProps): ReactNode {
  const { branch, commit, file_count: count, since, truncated } = changes;
  const [whole, setWhole] = useState(!since || !commentOn);
  const { diff_id } = (!whole && since) || changes;
  const url = diff_id === null ? null : attachmentUrl(board, diff_id);
  const choice = (label: string, value: boolean): ReactNode => (
    <Button
      look="quiet"
      aria-pressed={whole === value}
      onClick={() => setWhole(value)}
      className="aria-pressed:bg-hover aria-pressed:text-ink"
    >
      {label}
    </Button>
  );
  return (
    <section aria-label="Changes" className="panel overflow-hidden">
      <header className="flex min-h-10 flex-wrap items-center gap-x-1.5 py-1.5 ps-3.5 pe-1.5">
        <h3 className="flex items-center gap-1.5 font-medium">
          <GitBranch className="size-3.5 text-muted" /> {count === 0 ? "No file" : plural(count, "file")} changed
        </h3>
        <code className="wrap-anywhere me-auto text-muted text-xs">
          {branch} · {commit.slice(0, 8)}
        </code>
        <div className="flex gap-1">
          {since && choice("Since the last review", false)}
          {since && choice("Whole diff", true)}
          {url && (
            <a href={url} download aria-label="Download the diff" className={buttonClass("quiet")}>
              <Download />
            </a>
          )}
        </div>
      </header>
      {truncated && (
        <p className="border-t px-3.5 py-2 text-warn">
          The diff was too large to keep whole. Read the rest in the repository.
        </p>
      )}
      {!url && !whole && <p className="border-t p-3.5 text-muted">No file has changed since the last review.</p>}
      {url && (
        <AttachmentText key={url} url={url} decode={decodeLossily}>
          {(text) => (
            <Suspense fallback={<p className="border-t p-3.5 text-muted">Loading the diff…</p>}>
              <CommentedDiff text={text} flagged={flagged} card={commentOn} />
            </Suspense>
          )}
        </AttachmentText>
      )}
      {url && commentOn && (
        <p className="border-t px-3.5 py-1.5 text-muted text-xs">Press a line’s number to comment on it.</p>
      )}
    </section>
  );
}
