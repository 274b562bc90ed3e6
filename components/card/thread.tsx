import { MessageSquare } from "lucide-react";
import { type ReactNode, useState } from "react";
import { usePerform } from "@/components/data/operations";
import type { CardDetails } from "@/components/data/queries";
import { Age } from "@/components/ui/age";
import { Button } from "@/components/ui/button";
import { TextArea } from "@/components/ui/fields";
import { Form, FormError, SubmitButton } from "@/components/ui/form";
import { Section } from "@/components/ui/layout";
import { Markdown } from "@/components/ui/markdown";
import { Badge, Dot } from "@/components/ui/notice";
import { StatusIcon } from "@/components/ui/status";
import { type Entry, historyOf } from "./history";
import { useStanding } from "./standing";

const PAGE = 100;
/** A comment says itself that it was read, and intents have a section of their own. */
const SHOWN_ELSEWHERE = /^(comments_read$|intent_)/;

export function Thread({ card }: { card: CardDetails }): ReactNode {
  const perform = usePerform();
  const entries = historyOf(
    card.events.filter(({ kind }) => !SHOWN_ELSEWHERE.test(kind)),
    card.comments,
  );
  const [folded, setFolded] = useState(Math.max(0, entries.length - PAGE));
  return (
    <Section title="Activity">
      {folded > 0 && (
        <Button look="quiet" className="self-start" onClick={() => setFolded(Math.max(0, folded - PAGE))}>
          Show earlier ({folded})
        </Button>
      )}
      <ol className="flex flex-col gap-2.5">
        {entries.slice(folded).map((entry) => (
          <ThreadEntry key={entry.id} entry={entry} />
        ))}
      </ol>
      {useStanding(card).can("comment") && (
        <Form
          after="reset"
          className="mt-3 flex flex-col gap-2"
          submit={(values, key) => perform("cards.comment", { id: card.task.id, body: values.text("body") }, key)}
        >
          <TextArea
            name="body"
            label="Comment"
            hideLabel
            rows={3}
            placeholder="Leave a comment. Whoever works on the card, now or next, reads it."
            required
          />
          <FormError />
          <SubmitButton look="plain" className="self-end">
            Comment
          </SubmitButton>
        </Form>
      )}
    </Section>
  );
}

function ThreadEntry({ entry: { actor, sentence, detail, comment, status, at } }: { entry: Entry }): ReactNode {
  const mark = comment ? <MessageSquare className="size-3.5 text-muted" /> : <Dot tone="neutral" />;
  return (
    <li className="grid grid-cols-[0.875rem_minmax(0,1fr)] gap-x-2.5">
      <span className="grid h-5 place-items-center">{status ? <StatusIcon status={status} /> : mark}</span>
      <div className="wrap-anywhere">
        <p className="text-muted">
          {actor && <bdi className="font-medium text-ink">{actor}</bdi>}{" "}
          {comment?.author_label && <bdi>(as {comment.author_label}) </bdi>}
          {comment?.author_kind === "run" && <Badge>agent</Badge>} {sentence} · <Age of={at} />
          {comment?.read_by_run_id && ` · read by the worker of run ${comment.read_by_run_id}`}
        </p>
        {detail && (
          <p dir="auto" className="line-clamp-4 whitespace-pre-line text-muted text-xs">
            {detail}
          </p>
        )}
        {comment && (
          <div className="panel mt-1.5 px-3 py-2">
            <Markdown text={comment.body} />
          </div>
        )}
      </div>
    </li>
  );
}
