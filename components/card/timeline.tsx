import { MessageSquare } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Attempt } from "@/components/card/run/attempt";
import { type CardDetails, runToShow } from "@/components/data/queries";
import { Age } from "@/components/ui/age";
import { Button } from "@/components/ui/button";
import { Section } from "@/components/ui/layout";
import { Badge, Dot } from "@/components/ui/notice";
import { StatusIcon } from "@/components/ui/status";
import { CommentBody } from "./comment-body";
import { CommentBox } from "./comment-box";
import { type Entry, historyOf, withRuns } from "./history";
import type { MoveForm } from "./move-form";
import { MoveDialog } from "./moves";
import { RunControls } from "./run-controls";
import { useSteering } from "./steering";

const PAGE = 100;

/** Comments, moves and runs, oldest first. */
export function Timeline({ card, askedRun }: { card: CardDetails; askedRun?: number }): ReactNode {
  const { task, events, comments, runs } = card;
  const entries = withRuns(historyOf(events, comments), runs, events);
  // One run is open: the one that was chosen, or else the latest, so that a new attempt takes over the view.
  const [chosen, setChosen] = useState<number | null | undefined>(askedRun);
  const steering = useSteering(card);
  const shown = chosen === null ? undefined : runToShow(runs, chosen ?? steering.held);
  const [folded, setFolded] = useState(Math.max(0, entries.length - PAGE));
  const [move, setMove] = useState<MoveForm | null>(null);
  const isVisible = ({ run }: Entry, place: number): boolean =>
    place >= folded ||
    (run !== undefined && (run === shown || run.id === task.current_run_id || run.id === steering.held));
  return (
    <Section title="Activity">
      {folded > 0 && (
        <Button look="quiet" className="self-start" onClick={() => setFolded(Math.max(0, folded - PAGE))}>
          Show earlier ({folded})
        </Button>
      )}
      <ol className="flex flex-col gap-2.5">
        {entries.filter(isVisible).map(({ run, ...entry }) => (
          <TimelineEntry key={entry.id} card={card} entry={entry}>
            {run && (
              <Attempt
                run={run}
                version={events.findLast((event) => event.run_id === run.id)?.id ?? 0}
                open={run === shown}
                asked={run.id === askedRun}
                onToggle={() => setChosen(run === shown ? null : run.id)}
              >
                {steering.boxFor(run.id)}
                {run.id === task.current_run_id && <RunControls card={card} onMove={setMove} />}
              </Attempt>
            )}
          </TimelineEntry>
        ))}
      </ol>
      <CommentBox id={task.id} offered={card.moves.includes("comment")} />
      {move && <MoveDialog move={move} card={card} onClose={() => setMove(null)} />}
    </Section>
  );
}

function TimelineEntry({ card, entry, children }: { card: CardDetails; entry: Entry; children: ReactNode }): ReactNode {
  const { actor, sentence, detail, comment, status, at } = entry;
  const mark = comment ? <MessageSquare className="size-3.5 text-muted" /> : <Dot tone="neutral" />;
  return (
    <li className="grid grid-cols-[0.875rem_minmax(0,1fr)] gap-x-2.5">
      <span className="grid h-5 place-items-center">{status ? <StatusIcon status={status} /> : mark}</span>
      <div className="wrap-anywhere">
        <p className="text-muted">
          {actor && <bdi className="font-medium text-ink">{actor}</bdi>}{" "}
          {comment?.author_label && <bdi>(as {comment.author_label}) </bdi>}
          {comment?.author_kind === "run" && <Badge>agent</Badge>} {sentence} · <Age of={at} />
          {comment?.edited_at && !comment.deleted_at && " · edited"}
          {comment?.read_by_run_id && ` · read by the worker of run ${comment.read_by_run_id}`}
        </p>
        {detail && (
          <p dir="auto" className="line-clamp-4 whitespace-pre-line text-muted text-xs">
            {detail}
          </p>
        )}
        {comment && <CommentBody card={card} comment={comment} />}
        {children}
      </div>
    </li>
  );
}
