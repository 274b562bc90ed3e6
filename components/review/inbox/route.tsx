import type { ReactNode } from "react";
import { toast } from "sonner";
import { usePerform } from "@/components/data/operations";
import type { CardDetails } from "@/components/data/queries";
import { AssigneeField } from "@/components/shared/assignee-field";
import { RepositoryField } from "@/components/shared/repository-field";
import { FormButton } from "@/components/ui/dialog";
import { TextArea } from "@/components/ui/fields";
import { Form, FormError, type Submit, SubmitButton } from "@/components/ui/form";
import { plural } from "@/lib/model/format";
import { pick, stageOf } from "@/lib/model/seen";

/** Gives a request to a lane, or turns it down with a reason that its requester will read. */
export function Route({ card: { task, attachments, moves } }: { card: CardDetails }): ReactNode {
  const perform = usePerform();
  const { id } = task;
  const route: Submit = async (values, key) => {
    const chosen = values.optional("repo") ?? null;
    const repo = chosen === task.repo ? undefined : chosen;
    const { assignee } = await perform(
      "cards.route",
      { id, assignee: values.text("assignee"), repo, seen: values.seen },
      key,
    );
    toast.success(`Routed to ${assignee}`);
  };
  return (
    <>
      <p className="text-muted text-xs">
        Asked by <bdi>{task.created_by}</bdi>
        {attachments.length > 0 && `, with ${plural(attachments.length, "file")}`}
      </p>
      <Form
        draft={`route:${id}`}
        seen={{ ...stageOf(task), ...pick(task, ["title", "body", "assignee", "repo"]) }}
        submit={route}
        className="flex flex-col gap-2"
      >
        <div className="flex flex-wrap items-center justify-end gap-2">
          <div className="min-w-0 flex-1 max-sm:basis-full">
            <AssigneeField
              name="assignee"
              label="Who should do it?"
              hideLabel
              nobody="Who should do it?"
              current={task.status === "triage" ? task.assignee : null}
              required
            />
          </div>
          <div className="min-w-0 empty:hidden max-sm:basis-full">
            <RepositoryField key={task.repo} name="repo" hideLabel current={task.repo}>
              <option value="">{task.repository && !task.repo ? task.repository : "No repository"}</option>
            </RepositoryField>
          </div>
          {moves.includes("route") && <SubmitButton>Route</SubmitButton>}
          <FormButton
            button={{ children: "Decline", hidden: !moves.includes("archive") }}
            title="Decline the request"
            description="The card is cancelled. Whoever asked for it sees your reason."
            verb="Decline"
            danger
            draft={`decline:${id}`}
            seen={stageOf(task)}
            submit={(values, key) =>
              perform("cards.archive", { id, reason: values.text("reason"), seen: values.seen }, key)
            }
          >
            <TextArea name="reason" markdown label="Reason" required />
          </FormButton>
        </div>
        <FormError />
      </Form>
    </>
  );
}
