import { keepPreviousData, useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { read } from "@/components/data/api";
import { usePerform } from "@/components/data/operations";
import type { CardDetails } from "@/components/data/queries";
import { useBoards, useCan } from "@/components/data/session";
import { Age } from "@/components/ui/age";
import { FormButton } from "@/components/ui/dialog";
import { TextArea } from "@/components/ui/fields";
import { Rows, Section } from "@/components/ui/layout";
import { Badge, Notice } from "@/components/ui/notice";
import type { Output } from "@/lib/api/operations/types";

export function Intents({ card }: { card: CardDetails }): ReactNode {
  const { id } = card.task;
  // The card's events are kept live, so the latest about an intent says when to read them again.
  const latest = card.events.findLast((event) => event.kind.startsWith("intent_"))?.id;
  const { data: intents, error } = useQuery({
    queryKey: ["intents.list", { id }, latest],
    queryFn: () => read("intents.list", { id }),
    enabled: latest !== undefined,
    placeholderData: keepPreviousData,
  });
  if (latest === undefined) return null;
  return (
    <Section title="Side effects">
      {error && <Notice tone="danger">{error.message}</Notice>}
      {!intents && !error && <p className="text-muted">Loading…</p>}
      {intents && (
        <Rows>
          {intents.map((intent) => (
            <IntentRow key={intent.key} intent={intent} card={card} />
          ))}
        </Rows>
      )}
    </Section>
  );
}

function IntentRow({ intent, card }: { intent: Output<"intents.finish">; card: CardDetails }): ReactNode {
  const { key, description, result, run_id, begun_by, begun_at } = intent;
  const perform = usePerform();
  const frozen = useBoards().some(({ slug, archived }) => slug === card.task.board && archived);
  const records = useCan("route") && !frozen;
  const underWay = run_id === card.task.current_run_id;
  const open = underWay ? <Badge>under way</Badge> : <Badge tone="warn">outcome unknown</Badge>;
  return (
    <li className="flex items-start gap-2 px-3 py-2">
      <div className="wrap-anywhere min-w-0 flex-1">
        <p>
          <bdi className="font-mono text-xs">{key}</bdi> {result === null ? open : <Badge>done</Badge>}
        </p>
        <p dir="auto" className="line-clamp-6 whitespace-pre-line empty:hidden">
          {result ?? description}
        </p>
        <p className="text-muted text-xs">
          Begun by <bdi>{begun_by}</bdi> in run {run_id} · <Age of={begun_at} />
        </p>
      </div>
      <FormButton
        offered={result === null && !underWay && records}
        draft={`intent:${card.task.id}:${key}`}
        button={{ look: "quiet", children: "Mark done" }}
        title="Record the result"
        description="Only if it did happen: later attempts are told not to do it again."
        verb="Record"
        submit={(values) => perform("intents.finish", { id: card.task.id, key, result: values.text("result") })}
      >
        <TextArea name="result" label="Result" required />
      </FormButton>
    </li>
  );
}
