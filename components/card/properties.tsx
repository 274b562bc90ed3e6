import { Fragment, type ReactNode } from "react";
import { usePerform } from "@/components/data/operations";
import type { CardDetails } from "@/components/data/queries";
import { AssigneeField } from "@/components/fleet/assignee-field";
import { Age } from "@/components/ui/age";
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
    Folder: task.workspace_kind !== "scratch" && task.workspace_path,
  };
  return (
    <Section title="Properties" actions={assigns && <AssignButton card={card} />}>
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
