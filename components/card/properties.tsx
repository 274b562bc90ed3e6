import { Fragment, type ReactNode } from "react";
import { usePerform } from "@/components/data/operations";
import type { CardDetails } from "@/components/data/queries";
import { useMe } from "@/components/data/session";
import { AssigneeField } from "@/components/fleet/assignee-field";
import { Age } from "@/components/ui/age";
import { ActionButton } from "@/components/ui/button";
import { FormButton } from "@/components/ui/dialog";
import { Checkbox } from "@/components/ui/fields";
import { Section } from "@/components/ui/layout";
import { useStanding } from "./standing";

export function Properties({ card }: { card: CardDetails }): ReactNode {
  const { task } = card;
  const assigns = useStanding(card).can("route") && task.status !== "done" && task.status !== "archived";
  const facts: Record<string, ReactNode> = {
    Assignee: task.assignee ?? "Nobody",
    Priority: String(task.priority),
    Review: card.needs_review ? "Required" : "If the worker asks",
    Reviewer: task.reviewer,
    Tenant: task.tenant,
    "Asked by": task.created_by_label ? `${task.created_by} (for ${task.created_by_label})` : task.created_by,
    Created: <Age of={task.created_at} />,
    Finished: task.completed_at && <Age of={task.completed_at} />,
    Model: task.model_override,
    Skills: task.skills.join(", "),
    Folder: task.workspace_kind !== "scratch" && (task.workspace_path ?? task.repository),
    Branch: task.branch_name,
    Verifies: task.verifier && (task.reviews ?? "Its parents' work"),
    "Made from": task.origin,
    Watchers: card.watchers.join(", "),
  };
  return (
    <Section
      title="Properties"
      actions={
        <>
          <WatchButton card={card} />
          {assigns && <AssignButton card={card} />}
        </>
      }
    >
      <dl className="grid grid-cols-[5rem_minmax(0,1fr)] gap-y-1.5">
        {Object.entries(facts)
          .filter(([, value]) => value)
          .map(([name, value]) => (
            <Fragment key={name}>
              <dt className="text-muted">{name}</dt>
              <dd className="wrap-anywhere [&_time]:text-ink [&_time]:text-sm">
                <bdi>{value}</bdi>
              </dd>
            </Fragment>
          ))}
      </dl>
    </Section>
  );
}

function WatchButton({ card: { task, watchers } }: { card: CardDetails }): ReactNode {
  const perform = usePerform();
  const me = useMe();
  const watching = watchers.includes(me.name);
  if (me.kind !== "person" || (!watching && (task.status === "done" || task.status === "archived"))) return null;
  return (
    <ActionButton look="quiet" action={() => perform("cards.watch", { id: task.id, watching: !watching })}>
      {watching ? "Unwatch" : "Watch"}
    </ActionButton>
  );
}

function AssignButton({ card: { task } }: { card: CardDetails }): ReactNode {
  const perform = usePerform();
  return (
    <FormButton
      button={{ look: "quiet", children: "Assign" }}
      title="Assign the card"
      description="An agent or program starts by itself once the card is ready. A person claims it."
      verb="Assign"
      submit={(values, key) =>
        perform(
          "cards.reassign",
          { id: task.id, assignee: values.optional("assignee") ?? null, reclaim: values.checked("reclaim") },
          key,
        )
      }
    >
      <AssigneeField name="assignee" label="Assignee" nobody="Nobody" current={task.assignee} />
      {task.status === "running" && <Checkbox name="reclaim" label="Stop the worker that has it now" required />}
    </FormButton>
  );
}
