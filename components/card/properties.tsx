import type { ReactNode } from "react";
import { PortedCards } from "@/components/card/transfer/port";
import { useHasDraft } from "@/components/data/drafts";
import { usePerform } from "@/components/data/operations";
import type { CardDetails } from "@/components/data/queries";
import { useMe } from "@/components/data/session";
import { AssigneeField } from "@/components/shared/assignee-field";
import { CardLink } from "@/components/shared/card-link";
import { HostLabelsField, useHasHostChoice } from "@/components/shared/labels-field";
import { Age } from "@/components/ui/age";
import { ActionButton, useInteractive } from "@/components/ui/button";
import { Checkbox, TextField } from "@/components/ui/fields";
import type { Submit } from "@/components/ui/form";
import { Section } from "@/components/ui/layout";
import { Steady } from "@/components/ui/steady";
import { stageOf } from "@/lib/model/seen";
import { Editable, type EditorProps } from "./editable";
import { showsCheckForms } from "./sets-checks";
import { useEdit } from "./use-edit";

export function Properties({ card }: { card: CardDetails }): ReactNode {
  const { task } = card;
  const { id } = task;
  const perform = usePerform();
  const edits = card.moves.includes("edit");
  const setsChecks = showsCheckForms(card);
  const assigns = card.moves.includes("reassign");
  const assign: Submit = (values, key) =>
    perform(
      "cards.reassign",
      { id, assignee: values.optional("assignee") ?? null, reclaim: values.checked("reclaim"), seen: values.seen },
      key,
    );
  const edit = useEdit(id);
  const review: Submit = (values, key) =>
    perform("cards.edit", { id, review: values.checked("review"), seen: values.seen }, key);
  const place: Submit = (values, key) =>
    perform("cards.place", { id, host_labels: values.words("host_labels"), seen: values.seen }, key);
  const leave: Submit = ({ seen }, key) => perform("cards.place", { id, leave_workspace: true, seen }, key);
  const hasHosts = useHasHostChoice();
  const facts: Record<string, ReactNode> = {
    Reviewer: task.reviewer,
    "Asked by": task.created_by_label ? `${task.created_by} (for ${task.created_by_label})` : task.created_by,
    Created: <Age of={task.created_at} />,
    Finished: task.completed_at && <Age of={task.completed_at} />,
    Model: task.model_override,
    Skills: task.skills.join(", "),
    Folder: task.workspace_kind !== "scratch" && (task.workspace_path ?? task.repository),
    Repository: task.repo,
    Branch: task.branch_name,
    Target: task.target_branch,
    Reverts: task.reverts && (
      <CardLink card={{ board: task.board, id: task.reverts }} className="link">
        {task.reverts}
      </CardLink>
    ),
    Verifies: task.verifier && (task.reviews ?? "Its parents' work"),
    "Made from": task.origin,
    "Copy of": card.ported_from && <PortedCards ports={[card.ported_from]} />,
    "Copied to": card.ported_to.length > 0 && <PortedCards ports={card.ported_to} />,
    Watchers: card.watchers.join(", "),
  };
  return (
    <Section title="Properties" actions={<WatchButton card={card} />}>
      <dl className="grid grid-cols-[5rem_minmax(0,1fr)]">
        <Property
          name="Assignee"
          value={task.assignee ?? "Nobody"}
          shortcut="a"
          edit={{
            offered: assigns,
            draft: `assignee:${id}`,
            seen: { ...stageOf(task), assignee: task.assignee },
            submit: assign,
            live: task.status === "running" && (
              <Checkbox key={task.current_run_id} name="reclaim" label="Stop the worker that has it now" required />
            ),
          }}
        >
          <AssigneeField name="assignee" label="Assignee" hideLabel nobody="Nobody" current={task.assignee} />
        </Property>
        <Property
          name="Priority"
          value={String(task.priority)}
          shortcut="p"
          edit={{
            offered: edits,
            draft: `priority:${id}`,
            seen: { priority: task.priority },
            submit: edit((values) => ({ priority: values.number("priority") ?? 0 })),
          }}
        >
          <TextField
            name="priority"
            label="Priority"
            hideLabel
            type="number"
            defaultValue={task.priority}
            hint="A larger number goes first."
          />
        </Property>
        <Property
          name="Tenant"
          value={task.tenant ?? (edits && "None")}
          edit={{
            offered: edits,
            draft: `tenant:${id}`,
            seen: { tenant: task.tenant },
            submit: edit((values) => ({ tenant: values.optional("tenant") ?? null })),
          }}
        >
          <TextField
            name="tenant"
            label="Tenant"
            hideLabel
            defaultValue={task.tenant ?? ""}
            hint="The customer or team that it is for."
          />
        </Property>
        <Property
          name="Review"
          value={card.needs_review ? "Required" : "If the worker asks"}
          edit={{ offered: setsChecks, draft: false, seen: { review: task.review }, submit: review }}
        >
          <Checkbox name="review" label="A reviewer must approve the result" defaultChecked={card.needs_review} />
        </Property>
        <Property
          name="Host"
          value={hasHosts && (card.face.run?.host ?? task.workspace_host)}
          edit={{
            offered: assigns && task.status !== "running",
            draft: false,
            seen: { ...stageOf(task), workspace_host: task.workspace_host },
            submit: leave,
          }}
        >
          <Checkbox
            name="leave"
            label={`Start afresh on any host, without its files on ${task.workspace_host}`}
            required
          />
        </Property>
        <Property
          name="Host labels"
          value={task.host_labels.join(", ") || (hasHosts && assigns && "Any host")}
          edit={{
            offered: assigns,
            draft: `host-labels:${id}`,
            seen: { host_labels: task.host_labels },
            submit: place,
          }}
        >
          <HostLabelsField labels={task.host_labels} hideLabel />
        </Property>
        {Object.entries(facts).map(([name, value]) => (
          <Property key={name} name={name} value={value} />
        ))}
      </dl>
    </Section>
  );
}

interface PropertyProps {
  name: string;
  value: ReactNode;
  shortcut?: string;
  /** While it is offered, a press on the value swaps it for the fields inside. An edit under way outlasts the offer. */
  edit?: Omit<EditorProps, "children"> & { offered: boolean };
  children?: ReactNode;
}

function Property({ name, value, shortcut, edit, children }: PropertyProps): ReactNode {
  const interactive = useInteractive();
  const hasDraft = useHasDraft(edit?.draft ?? false);
  if (!value && !hasDraft) return null;
  const text = <bdi>{value || "None"}</bdi>;
  return (
    <>
      <dt className="py-1.5 text-muted md:py-1">{name}</dt>
      <dd className="wrap-anywhere flex flex-col gap-1 py-1.5 md:py-1 [&_time]:text-ink [&_time]:text-sm">
        {edit ? (
          <Editable
            {...edit}
            shown={(opener) =>
              edit.offered ? (
                <button
                  type="button"
                  disabled={!interactive}
                  data-card-key={shortcut}
                  className="-mx-2 -my-1 min-w-0 rounded-md px-2 py-1 text-start underline decoration-edge decoration-dashed underline-offset-4 hover:bg-hover"
                  {...opener}
                >
                  <span className="sr-only">Change the {name.toLowerCase()}: </span>
                  {text}
                </button>
              ) : (
                text
              )
            }
          >
            {children}
          </Editable>
        ) : (
          text
        )}
      </dd>
    </>
  );
}

function WatchButton({ card: { task, watchers } }: { card: CardDetails }): ReactNode {
  const perform = usePerform();
  const me = useMe();
  const watching = watchers.includes(me.name);
  if (me.kind !== "person" || (!watching && (task.status === "done" || task.status === "archived"))) return null;
  return (
    <Steady identity={String(watching)}>
      <ActionButton
        look="quiet"
        data-card-key="w"
        action={() => perform("cards.watch", { id: task.id, watching: !watching })}
      >
        {watching ? "Unwatch" : "Watch"}
      </ActionButton>
    </Steady>
  );
}
