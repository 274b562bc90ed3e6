import type { ReactNode } from "react";
import { useCan, useFleet } from "@/components/data/session";
import { AssigneeField } from "@/components/shared/assignee-field";
import { LaneField } from "@/components/shared/lane-field";
import { RepositoryField } from "@/components/shared/repository-field";
import { Checkbox, FieldRow, Options, SelectField, TextArea, TextField } from "@/components/ui/fields";
import { CONSEQUENCES, EFFORTS } from "@/lib/model/statuses";
import type { JobView } from "@/lib/model/views/jobs";

interface Props {
  job?: JobView;
}

const REVIEWS = { "": "As the board says", true: "Needed", false: "Not needed" };

export function CardFields({ job }: Props): ReactNode {
  return (
    <>
      <TextField
        name="card.title"
        label="Card title"
        required
        hint="{date} and {time} become the due time."
        defaultValue={job?.card?.title}
      />
      <TextArea name="card.body" label="Card description" markdown defaultValue={job?.card?.body ?? ""} />
      <AssigneeField name="card.assignee" label="Assignee" nobody="Unassigned" current={job?.card?.assignee} />
      <RepositoryField name="card.repo" current={job?.card?.repo}>
        <option value="">As the board says</option>
      </RepositoryField>
    </>
  );
}

export function MoreCardFields({ job }: Props): ReactNode {
  const card = job?.card;
  return (
    <>
      <FieldRow>
        <TextField name="card.priority" label="Priority" type="number" defaultValue={card?.priority} />
        <TextField name="card.tenant" label="Tenant" defaultValue={card?.tenant ?? ""} />
        <SelectField name="card.review" label="Review" defaultValue={String(card?.review ?? "")}>
          <Options of={REVIEWS} />
        </SelectField>
        <SelectField name="card.consequence" label="Consequence" defaultValue={card?.consequence}>
          <option value="">Not stated</option>
          {CONSEQUENCES.map((consequence) => (
            <option key={consequence}>{consequence}</option>
          ))}
        </SelectField>
      </FieldRow>
      <TextArea name="card.gates" label="Gates" rows={2} hint="One a line." defaultValue={card?.gates?.join("\n")} />
      <Checkbox name="card.triage" label="Each card waits in triage" defaultChecked={card?.triage} />
      <Checkbox
        name="card.goal_mode"
        label="Keep working until a judge is satisfied"
        defaultChecked={card?.goal_mode}
      />
    </>
  );
}

export function PromptFields({ job }: Props): ReactNode {
  const firstLane = useFleet().lanes.find(({ kind }) => kind !== "manual")?.name;
  return (
    <>
      <TextArea
        name="prompt"
        label="Prompt"
        rows={6}
        hint="Each run starts a fresh conversation. An answer of [SILENT] is not delivered."
        defaultValue={job?.prompt ?? ""}
      />
      <LaneField name="lane" label="Lane" none="The board's default assignee" current={job ? job.lane : firstLane} />
    </>
  );
}

export function ModelFields({ job }: Props): ReactNode {
  return (
    <FieldRow>
      <TextField name="skills" label="Skills" placeholder="Names, with commas" defaultValue={job?.skills.join(", ")} />
      <SelectField name="effort" label="Effort" defaultValue={job?.effort ?? ""}>
        <option value="">The lane's</option>
        {EFFORTS.map((effort) => (
          <option key={effort}>{effort}</option>
        ))}
      </SelectField>
      <TextField
        name="model"
        label="Model"
        placeholder="The default, then the lane's"
        defaultValue={job?.model ?? ""}
      />
      <TextField name="provider" label="Provider" defaultValue={job?.provider ?? ""} />
    </FieldRow>
  );
}

/** With `first`, the script runs before a prompt. */
export function ScriptFields({ job, first }: Props & { first?: boolean }): ReactNode {
  const admin = useCan("install");
  return (
    <>
      <TextField
        name="script"
        label={first ? "Script to run first" : "Script file"}
        placeholder="probe.sh"
        hint={`A file in the data folder's scripts folder. Its output is ${first ? "context for the prompt" : "delivered as it is"}.`}
        defaultValue={job?.script ?? ""}
      />
      {(admin || job?.command) && (
        <TextArea
          name="command"
          label="Or a shell line"
          rows={2}
          className="font-mono"
          spellCheck={false}
          readOnly={!admin}
          hint="Only an admin may write one."
          defaultValue={job?.command ?? ""}
        />
      )}
      <Checkbox
        name="only_changes"
        label="Stay silent while the output is what it was last time"
        defaultChecked={job?.only_changes}
      />
    </>
  );
}
