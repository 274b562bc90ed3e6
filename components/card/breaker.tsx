import { Fragment, type ReactNode, useState } from "react";
import { useOperation, usePerform } from "@/components/data/operations";
import type { CardDetails } from "@/components/data/queries";
import { useCan } from "@/components/data/session";
import { FormButton } from "@/components/ui/dialog";
import { TextField } from "@/components/ui/fields";
import { Notice } from "@/components/ui/notice";
import { BREAKER_LABELS, type BreakerName, formatLimit, formatSpend, GRANTS, labelLimit } from "@/lib/model/budgets";
import { plural } from "@/lib/model/format";
import { stageOf } from "@/lib/model/seen";
import type { CardView } from "@/lib/model/views/card";

/** The breaker that has halted a card, if one has, and all of its limits. */
export function Breaker({ card: { task } }: { card: CardDetails }): ReactNode {
  const [open, setOpen] = useState(false);
  const { breaker } = task;
  // An open dialog outlasts the breaker, which someone else may lift.
  const [last, setLast] = useState(breaker);
  if (breaker && breaker !== last) setLast(breaker);
  if (task.reference) return null;
  return (
    <section aria-label="Limits" className="flex flex-col gap-2">
      <div hidden={!breaker} className="panel flex flex-wrap items-center justify-between gap-2 px-3.5 py-2">
        {breaker && (
          <p>
            <span className="font-medium">Halted at a limit.</span> {BREAKER_LABELS[breaker.name]}:{" "}
            <span className="tabular-nums">{formatLimit({ ...breaker, value: breaker.reached })}</span>
          </p>
        )}
        {last && <GrantButton task={task} name={last.name} suggested={last.threshold} />}
      </div>
      <details onToggle={(event) => setOpen(event.currentTarget.open)}>
        <summary className="w-fit py-1 text-muted">Limits and usage</summary>
        {open && <Usage task={task} />}
      </details>
    </section>
  );
}

function Usage({ task }: { task: CardView }): ReactNode {
  const { data: usage, error } = useOperation("cards.usage", { id: task.id, board: task.board });
  if (error) return <Notice tone="danger">{error.message}</Notice>;
  if (!usage) return <p className="text-muted">Loading…</p>;
  return (
    <div className="mt-1 flex flex-col gap-2">
      <p>
        {usage.descendants > 0 ? `With ${plural(usage.descendants, "descendant")}` : "In all"}: {formatSpend(usage)}.
        {usage.unreported_runs > 0 && ` ${plural(usage.unreported_runs, "run")} reported nothing.`}
      </p>
      <dl className="wrap-anywhere grid grid-cols-[auto_1fr] gap-x-4 gap-y-0.5 tabular-nums">
        {usage.limits.map((limit) => (
          <Fragment key={labelLimit(limit)}>
            <dt className="text-muted">{labelLimit(limit)}</dt>
            <dd>{formatLimit(limit)}</dd>
          </Fragment>
        ))}
      </dl>
    </div>
  );
}

function GrantButton({ task, name, suggested }: { task: CardView; name: BreakerName; suggested: number }): ReactNode {
  const perform = usePerform();
  const mayGrant = useCan("route");
  const field = GRANTS[name];
  if (!field || !mayGrant) return null;
  return (
    <FormButton
      button={{ children: "Grant more", look: "primary" }}
      title="Grant more"
      description="The card joins its queue again, and halts once this is used too."
      verb="Grant"
      draft={`grant:${task.id}`}
      seen={stageOf(task)}
      submit={(values, key) =>
        perform(
          "cards.grant",
          { id: task.id, board: task.board, [field]: values.number(field), seen: values.seen },
          key,
        )
      }
    >
      <TextField
        name={field}
        label={`More ${field === "usd" ? "US dollars" : BREAKER_LABELS[name].toLowerCase()}`}
        type="number"
        step={field === "usd" ? "any" : 1}
        defaultValue={suggested}
        required
      />
    </FormButton>
  );
}
