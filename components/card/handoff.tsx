import { MessageSquareQuote } from "lucide-react";
import { type ReactNode, useMemo, useState } from "react";
import type { CardDetails } from "@/components/data/queries";
import { useIsCommand } from "@/components/data/session";
import { Checks } from "@/components/shared/checks";
import type { CommentTarget } from "@/components/shared/line-comments/drafts";
import { Mark } from "@/components/shared/mark";
import { Age } from "@/components/ui/age";
import { Button } from "@/components/ui/button";
import { Section } from "@/components/ui/layout";
import { Markdown } from "@/components/ui/markdown";
import { Badge, Notice } from "@/components/ui/notice";
import { ProgramOutput } from "@/components/ui/output";
import { Scroller } from "@/components/ui/scroller";
import { warnOfUnconfined } from "@/lib/model/confinement";
import { firstLine } from "@/lib/model/format";
import { isOutput } from "@/lib/model/handoffs";
import { refusalsBefore } from "@/lib/model/landing-words";
import { verdictOf } from "@/lib/model/verdicts";
import type { CardView } from "@/lib/model/views/card";
import type { HandoffContent, HandoffView } from "@/lib/model/views/history";
import { Artifact } from "./artifact";
import { Changes } from "./changes";
import { usePinning, useShown } from "./shown";

export function Handoffs({ card, previews }: { card: CardDetails; previews?: boolean }): ReactNode {
  const { handoffs, task } = card;
  const deciding = card.moves.includes("request_changes");
  usePinning(card, deciding);
  const { shown, outdated, showNewest } = useShown(card);
  if (handoffs.length === 0) return null;
  const inForce = !outdated && (card.under_review || task.completed_at !== null);
  const others = handoffs.filter((handoff) => !handoff.accepted || handoff.id < (shown?.id ?? 0));
  const unconfined = warnOfUnconfined(card.runs);
  const refusals = shown && card.under_review ? refusalsBefore(shown, handoffs) : [];
  return (
    <Section
      title={
        shown ? (inForce ? "Hand-off" : outdated ? "Earlier hand-off" : "Last hand-off") : "No hand-off has passed yet"
      }
      actions={shown && <Provenance handoff={shown} />}
    >
      {outdated && (
        <div className="sticky top-2 z-20 rounded-md bg-surface shadow-sm">
          <Notice tone="warn">
            <div className="flex flex-wrap items-center justify-between gap-2">
              The work changed while this page was open. You are reading the earlier hand-off.
              <Button onClick={showNewest}>Show the new hand-off</Button>
            </div>
          </Notice>
        </div>
      )}
      {inForce && <Mark mark={task.mark} />}
      {unconfined && <Notice tone="warn">{unconfined}</Notice>}
      {refusals.length > 0 && (
        <Notice tone="warn">
          <strong className="font-medium">An earlier hand-off of this run was refused.</strong>{" "}
          <bdi>{refusals.join(" ")}</bdi>
        </Notice>
      )}
      {shown && (
        <Handoff
          key={shown.id}
          handoff={shown}
          task={task}
          previews={previews}
          commentOn={deciding ? { card: task.id, handoff: shown.hash } : undefined}
        />
      )}
      {others.reverse().map((handoff) => (
        <FoldedHandoff key={handoff.id} handoff={handoff} task={task} />
      ))}
    </Section>
  );
}

export function WaitingHandoff({ card: { waiting_handoff: handoff, task } }: { card: CardDetails }): ReactNode {
  if (!handoff) return null;
  return (
    <Section title="Hand-off, not yet through its checks">
      <Handoff handoff={handoff} task={task} />
    </Section>
  );
}

interface HandoffProps<Shown = HandoffView> {
  handoff: Shown;
  task: CardView;
  /** Show the artifacts without being asked. */
  previews?: boolean;
  commentOn?: CommentTarget;
}

const OPEN_PREVIEWS = 3;

function Handoff({
  handoff,
  task,
  previews,
  commentOn,
}: HandoffProps<HandoffContent & Partial<HandoffView>>): ReactNode {
  const { board } = task;
  const flagged = useMemo(() => handoff.checks.flatMap((check) => check.gate?.touched ?? []), [handoff.checks]);
  const { summary, result, metadata } = handoff;
  const verdict = verdictOf(metadata);
  const printed = isOutput(handoff, useIsCommand(handoff.submitted_by));
  const Text = printed ? ProgramOutput : Markdown;
  return (
    <div className="flex flex-col gap-2">
      <Checks checks={handoff.checks} criteria={task.goal?.criteria ?? []} />
      <section
        aria-label="The agent says"
        className="flex flex-col gap-2 rounded-lg border border-edge border-dashed p-3.5"
      >
        <h3 className="flex items-center gap-1.5 font-medium">
          <MessageSquareQuote className="size-3.5 text-muted" /> The agent says
          <span className="ms-auto font-normal text-muted text-xs">
            {printed ? "As its command gave it, not verified" : "Its own words, not verified"}
          </span>
        </h3>
        {task.verifier && (
          <p>
            Verdict <Badge tone={verdict === "pass" ? "ok" : "danger"}>{verdict ?? "none"}</Badge>
          </p>
        )}
        {!summary && <p className="text-muted">It gave no summary.</p>}
        {summary && <Text text={summary} />}
        {result && result !== summary && <Text text={result} />}
        {metadata && Object.keys(metadata).length > 0 && (
          <details>
            <summary className="w-fit text-muted text-xs">Metadata</summary>
            <Scroller className="mt-2 max-h-80 overflow-auto rounded-md bg-sunken p-3 text-xs">
              {JSON.stringify(metadata, null, 2)}
            </Scroller>
          </details>
        )}
      </section>
      {handoff.changes && <Changes changes={handoff.changes} board={board} flagged={flagged} commentOn={commentOn} />}
      {handoff.artifacts.map((artifact, place) => (
        <Artifact
          key={artifact.attachment_id}
          artifact={artifact}
          board={board}
          startsOpen={previews && place < OPEN_PREVIEWS}
        />
      ))}
    </div>
  );
}

function FoldedHandoff({ handoff, task }: HandoffProps): ReactNode {
  const [open, setOpen] = useState(false);
  const failed = handoff.checks.find((check) => check.passed === false);
  return (
    <details onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary className="wrap-anywhere w-fit py-1 text-muted">
        {handoff.accepted ? "Earlier hand-off" : <Badge tone="danger">Did not pass</Badge>}{" "}
        {!handoff.accepted && failed && <bdi>{firstLine(failed.name, 60)} </bdi>}
        <Provenance handoff={handoff} />
      </summary>
      {open && <Handoff handoff={handoff} task={task} />}
    </details>
  );
}

function Provenance({ handoff }: { handoff: HandoffView }): ReactNode {
  return (
    <span className="text-muted text-xs">
      {handoff.kind === "amendment" && <Badge>Amended</Badge>} by <bdi>{handoff.submitted_by}</bdi> ·{" "}
      <Age of={handoff.created_at} /> · <code title={`Hash ${handoff.hash}`}>{handoff.hash.slice(0, 7)}</code>
    </span>
  );
}
