import { CircleCheck, CircleX, MessageSquareQuote, ShieldCheck } from "lucide-react";
import { type ReactNode, useState } from "react";
import type { CardDetails } from "@/components/data/queries";
import { Age } from "@/components/ui/age";
import { Section } from "@/components/ui/layout";
import { Markdown } from "@/components/ui/markdown";
import { Badge } from "@/components/ui/notice";
import type { CheckView, HandoffView } from "@/lib/model/views/history";
import { Artifact } from "./artifact";
import { Changes } from "./changes";

export function Handoffs({ card: { handoffs, task }, previews }: { card: CardDetails; previews?: boolean }): ReactNode {
  const latest = handoffs.at(-1);
  if (!latest) return null;
  const inForce = task.status === "review" || task.completed_at !== null;
  return (
    <Section title={inForce ? "Hand-off" : "Last hand-off"} actions={<Provenance handoff={latest} />}>
      <Handoff key={latest.id} handoff={latest} board={task.board} previews={previews} />
      {handoffs
        .slice(0, -1)
        .reverse()
        .map((handoff) => (
          <EarlierHandoff key={handoff.id} handoff={handoff} board={task.board} />
        ))}
    </Section>
  );
}

interface HandoffProps {
  handoff: HandoffView;
  board: string;
  /** Show the artifacts without being asked. */
  previews?: boolean;
}

const OPEN_PREVIEWS = 3;

function Handoff({ handoff, board, previews }: HandoffProps): ReactNode {
  const { summary, result, metadata } = handoff;
  const isOutput = handoff.checks.some((check) => check.kind === "exit");
  return (
    <div className="flex flex-col gap-2">
      <Checks checks={handoff.checks} />
      <section
        aria-label="The agent says"
        className="flex flex-col gap-2 rounded-lg border border-edge border-dashed p-3.5"
      >
        <h3 className="flex items-center gap-1.5 font-medium">
          <MessageSquareQuote className="size-3.5 text-muted" /> The agent says
          <span className="ms-auto font-normal text-muted text-xs">
            {isOutput ? "The output of its command" : "Its own words, not verified"}
          </span>
        </h3>
        {!summary && <p className="text-muted">{isOutput ? "It printed nothing." : "It gave no summary."}</p>}
        {summary &&
          (isOutput ? <pre className="max-h-120 overflow-auto text-xs">{summary}</pre> : <Markdown text={summary} />)}
        {result && result !== summary && <Markdown text={result} />}
        {metadata && Object.keys(metadata).length > 0 && (
          <details>
            <summary className="w-fit text-muted text-xs">Metadata</summary>
            <pre className="mt-2 max-h-80 overflow-auto rounded-md bg-sunken p-3 text-xs">
              {JSON.stringify(metadata, null, 2)}
            </pre>
          </details>
        )}
      </section>
      {handoff.changes && <Changes changes={handoff.changes} board={board} />}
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

function Checks({ checks }: { checks: CheckView[] }): ReactNode {
  return (
    <section aria-label="The system checked" className="panel flex flex-col gap-1.5 p-3.5">
      <h3 className="flex items-center gap-1.5 font-medium">
        <ShieldCheck className="size-3.5 text-muted" /> The system checked
      </h3>
      {checks.length === 0 && <p className="text-muted">Nothing. No check ran on this hand-off.</p>}
      {checks.map(({ name, passed, detail }) => (
        <p key={name + detail} className="flex gap-1.5">
          {passed ? (
            <CircleCheck role="img" aria-label="Passed" className="mt-0.75 size-3.5 shrink-0 text-ok" />
          ) : (
            <CircleX role="img" aria-label="Failed" className="mt-0.75 size-3.5 shrink-0 text-danger" />
          )}
          <span className="wrap-anywhere">
            <bdi>{name}</bdi> <span className="ms-1 text-muted">{detail}</span>
          </span>
        </p>
      ))}
    </section>
  );
}

function EarlierHandoff({ handoff, board }: HandoffProps): ReactNode {
  const [open, setOpen] = useState(false);
  return (
    <details onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary className="w-fit py-1 text-muted">
        Earlier hand-off <Provenance handoff={handoff} />
      </summary>
      {open && <Handoff handoff={handoff} board={board} />}
    </details>
  );
}

function Provenance({ handoff }: { handoff: HandoffView }): ReactNode {
  return (
    <span className="text-muted text-xs">
      {handoff.kind === "amendment" && <Badge>Amended</Badge>} by <bdi>{handoff.submitted_by}</bdi> ·{" "}
      <Age of={handoff.created_at} /> · <code title={`Content hash ${handoff.hash}`}>{handoff.hash.slice(0, 7)}</code>
    </span>
  );
}
