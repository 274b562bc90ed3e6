import { FileDiff } from "lucide-react";
import { lazy, type ReactNode, Suspense } from "react";
import type { CommentTarget } from "@/components/shared/line-comments/drafts";
import { Age } from "@/components/ui/age";
import { Notice } from "@/components/ui/notice";
import type { PatchView } from "@/lib/model/views/patches";
import { isOpen, PatchState } from "./state";

// The grammars are large, and most pages show no diff.
const CommentedDiff = lazy(() => import("@/components/shared/line-comments/commented-diff"));

interface PatchProps {
  patch: PatchView;
  /** The hand-off that line comments are for, if the viewer may write them. */
  commentOn?: CommentTarget;
  actions?: ReactNode;
}

export function Patch({ patch, commentOn, actions }: PatchProps): ReactNode {
  const { id, target, status, reason, reach, note, diff } = patch;
  const open = isOpen(patch);
  return (
    <section aria-label={`Patch ${id} to ${target}`} className="panel min-w-0 overflow-hidden">
      <header className="flex min-h-10 flex-wrap items-center gap-x-2 gap-y-1 py-1.5 ps-3.5 pe-1.5">
        <h3 className="flex min-w-0 items-center gap-1.5 font-medium">
          <FileDiff className="size-3.5 shrink-0 text-muted" /> <bdi className="wrap-anywhere">{target}</bdi>
        </h3>
        <span className="text-muted text-xs">Patch {id}</span>
        <PatchState of={status} />
        <div className="ms-auto flex gap-1.5">{actions}</div>
      </header>
      <div className="flex flex-col gap-2 px-3.5 pb-3">
        {patch.file_changed && (
          <Notice tone="warn">
            {open
              ? "The file has changed since this was proposed, so the patch cannot be written. Decline it, or ask for a new one."
              : "The file has changed since this was written, so the patch cannot be reverted. Revert the later change first, or edit the file."}
          </Notice>
        )}
        {open && patch.hidden_characters && (
          <Notice tone="warn">This adds characters that a screen does not show, but that a model reads.</Notice>
        )}
        <dl className="grid grid-cols-[4.5rem_minmax(0,1fr)] gap-x-2 gap-y-1">
          <Fact label="Reason">
            <p dir="auto" className="whitespace-pre-line">
              {reason}
            </p>
          </Fact>
          <Fact label="Reaches">{reach}</Fact>
          <Deed label="Proposed" by={patch.proposed_by} at={patch.created_at} />
          <Deed label={decisionLabel(patch)} by={patch.decided_by} at={patch.decided_at} />
          <Deed label="Reverted" by={patch.reverted_by} at={patch.reverted_at} />
          {note && (
            <Fact label={open || status === "applied" ? "Failed" : "Note"}>
              <bdi>{note}</bdi>
            </Fact>
          )}
        </dl>
      </div>
      <Suspense fallback={<p className="border-t p-3.5 text-muted">Loading the diff…</p>}>
        <CommentedDiff
          text={diff}
          flagged={[]}
          target={open ? commentOn : undefined}
          label={`Diff of patch ${id}`}
          single
        />
      </Suspense>
    </section>
  );
}

function decisionLabel({ status }: PatchView): string {
  if (status === "declined") return "Declined";
  return status === "superseded" || status === "dropped" ? "Closed" : "Approved";
}

function Fact({ label, children }: { label: string; children: ReactNode }): ReactNode {
  return (
    <>
      <dt className="text-muted">{label}</dt>
      <dd className="wrap-anywhere">{children}</dd>
    </>
  );
}

function Deed({ label, by, at }: { label: string; by: string | null; at: number | null }): ReactNode {
  if (by === null || at === null) return null;
  return (
    <Fact label={label}>
      by <bdi>{by}</bdi> <Age of={at} />
    </Fact>
  );
}
