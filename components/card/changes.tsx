import { Download, GitBranch } from "lucide-react";
import { lazy, type ReactNode, Suspense, useMemo, useState } from "react";
import { attachmentUrl } from "@/components/data/api";
import { useMe } from "@/components/data/session";
import type { CommentTarget } from "@/components/shared/line-comments/drafts";
import { Button } from "@/components/ui/button";
import { buttonClass } from "@/components/ui/button-class";
import { plural } from "@/lib/model/format";
import { ownFileCount, sinceFor } from "@/lib/model/repositories";
import type { ChangesView } from "@/lib/model/views/history";
import { AttachmentText } from "./attachment-text";

// The grammars are large, and most pages show no diff.
const CommentedDiff = lazy(() => import("@/components/shared/line-comments/commented-diff"));

const LISTED_PATHS = 20;

interface ChangesProps {
  changes: ChangesView;
  board: string;
  /** Paths that a gate names. */
  flagged: string[];
  /** The hand-off that line comments are for, if the viewer may write them. */
  commentOn?: CommentTarget;
}

export function Changes({ changes, board, flagged, commentOn }: ChangesProps): ReactNode {
  const { branch, commit, file_count: count, target, truncated } = changes;
  const since = sinceFor(changes, useMe().name);
  const notes = useMemo(() => parentsNotes(changes), [changes]);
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
          {branch}
          {target && ` → ${target.branch}`} · {commit.slice(0, 8)}
        </code>
        <div className="flex gap-1">
          {since && choice("Since your last review", false)}
          {since && choice("Whole diff", true)}
          {url && (
            <a href={url} download aria-label="Download the diff" className={buttonClass("quiet")}>
              <Download />
            </a>
          )}
        </div>
      </header>
      <Caveats changes={changes} />
      {truncated && (
        <p className="border-t px-3.5 py-2 text-warn">
          The diff was too large to keep whole. Read the rest in the repository.
        </p>
      )}
      {!url && !whole && <p className="border-t p-3.5 text-muted">No file has changed since your last review.</p>}
      {url && (
        <AttachmentText key={url} url={url}>
          {(text) => (
            <Suspense fallback={<p className="border-t p-3.5 text-muted">Loading the diff…</p>}>
              <CommentedDiff text={text} flagged={flagged} notes={notes} target={commentOn} />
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

function parentsNotes({ files }: ChangesView): Map<string, string> {
  return new Map(
    files.flatMap(({ path, from, own }) =>
      from?.length ? [[path, `${own ? "Also changed by" : "From"} ${from.join(", ")}`] as const] : [],
    ),
  );
}

/** What the diff alone does not show. */
function Caveats({ changes }: { changes: ChangesView }): ReactNode {
  const { carries = [], conflicts = [], left_out: ignored = [], target } = changes;
  const line = "wrap-anywhere border-t px-3.5 py-2";
  return (
    <>
      {carries.length > 0 && (
        <p className={`${line} text-muted`}>
          It includes the work of {carries.map(({ card }) => card).join(", ")}, which had not landed. The card itself
          changes {plural(ownFileCount(changes), "file")}.
        </p>
      )}
      {conflicts.length > 0 && (
        <p className={`${line} text-warn`}>
          When it was handed off, it conflicted with {target?.branch ?? "its target"} in <Paths of={conflicts} />
        </p>
      )}
      {ignored.length > 0 && (
        <p className={`${line} text-warn`}>
          Left out of the commit, because git ignores them: <Paths of={ignored} count={changes.left_out_count} />
        </p>
      )}
    </>
  );
}

function Paths({ of: paths, count = paths.length }: { of: string[]; count?: number }): ReactNode {
  const more = count - LISTED_PATHS;
  return (
    <>
      <bdi className="font-mono text-xs">{paths.slice(0, LISTED_PATHS).join(", ")}</bdi>
      {more > 0 && ` and ${plural(more, "more file")}`}
    </>
  );
}
