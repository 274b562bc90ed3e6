import type { ReactNode } from "react";
import { usePerform } from "@/components/data/operations";
import { AssigneeField } from "@/components/shared/assignee-field";
import { RepositoryField } from "@/components/shared/repository-field";
import { FormButton } from "@/components/ui/dialog";
import { Checkbox, FieldRow, MoreOptions, Options, SelectField, TextArea, TextField } from "@/components/ui/fields";
import type { Submit } from "@/components/ui/form";
import { pick } from "@/lib/model/seen";
import type { BoardView } from "@/lib/model/views/fleet";
import { DailyBudgetFields, dailyBudgetOf } from "./daily-budget";
import { EnvironmentFields, variableEdits, variablesSeen } from "./environment";

export function AddBoardButton(): ReactNode {
  const perform = usePerform();
  const submit: Submit = (values, key) => {
    const [slug, default_repo] = [values.optional("slug"), values.optional("default_repo")];
    const board = { name: values.text("name"), slug, description: values.text("description"), default_repo };
    return perform("boards.create", board, key);
  };
  return (
    <FormButton
      button={{ children: "Add a board" }}
      title="Add a board"
      description="A board has its own cards, policy and environment."
      verb="Add"
      draft="new-board"
      submit={submit}
    >
      <TextField name="name" label="Name" required />
      <TextField
        name="slug"
        label="Short name"
        hint="For addresses and commands; it cannot change. Left empty, it is made from the name."
      />
      <TextField name="description" label="Description" />
      <DefaultRepository />
    </FormButton>
  );
}

function DefaultRepository({ current }: { current?: string | null }): ReactNode {
  return (
    <RepositoryField name="default_repo" hint="A card works in it, unless it asks for another." current={current}>
      <option value="">None: a scratch folder</option>
    </RepositoryField>
  );
}

const LIMIT_FIELDS = [
  ["failure_limit", "Failures in a row", "This many block a card."],
  ["attempt_cap", "Runs in all", "This many block a card."],
  ["max_review_rounds", "Review rounds", "A card sent back this often is held."],
  ["no_progress_limit", "Rounds with nothing new", "This many turns or runs in a row hold a card."],
  ["tool_failure_limit", "Failures of one tool call", "This many in a row hold a card."],
  ["backoff_seconds", "First retry, in seconds", "It doubles each time."],
  ["max_runtime_seconds", "Run time, in seconds", "Unless the card or lane sets one."],
  ["max_depth", "Generations of cards", "How deep workers may create them."],
  ["max_descendants", "Cards from one card", "How many workers may create."],
] as const;

const CONSEQUENCES: Record<BoardView["policy"]["consequence"], string> = {
  routine: "Routine: its gates",
  standard: "Standard: its gates and an independent judge",
  critical: "Critical: a gate, an independent judge and a person",
};

export function EditBoardButton({ board }: { board: BoardView }): ReactNode {
  const perform = usePerform();
  const { policy } = board;
  const submit: Submit = (values) => {
    const plain = values.edits({
      name: values.text("name"),
      description: values.text("description"),
      default_workdir: values.optional("default_workdir") ?? null,
      default_repo: values.optional("default_repo") ?? null,
    });
    const { seen, ...edited } = values.edits({
      review: values.checked("review") ? ("always" as const) : ("on_request" as const),
      auto_accept: values.checked("auto_accept"),
      default_assignee: values.optional("policy.default_assignee") ?? null,
      slots: values.number("policy.slots") ?? null,
      consequence: values.choice<keyof typeof CONSEQUENCES>("policy.consequence"),
      ...dailyBudgetOf(values, "policy."),
      ...Object.fromEntries(LIMIT_FIELDS.map(([field]) => [field, values.number(`policy.${field}`)])),
    });
    const variables = variableEdits(values);
    const all = { ...plain.seen, ...seen, ...variables.seen };
    return perform("boards.update", { board: board.slug, ...plain, ...variables, policy: edited, seen: all });
  };
  return (
    <FormButton
      button={{ children: "Edit" }}
      offered={!board.archived}
      title={`Edit ${board.name}`}
      description="Changes apply to runs that start from now on."
      verb="Save"
      draft={`board:${board.slug}`}
      seen={{
        ...pick(board, ["name", "description", "default_workdir", "default_repo"]),
        ...policy,
        ...variablesSeen(board),
      }}
      submit={submit}
    >
      <TextField name="name" label="Name" defaultValue={board.name} required />
      <TextArea name="description" label="Description" rows={2} defaultValue={board.description} />
      <DefaultRepository current={board.default_repo} />
      <FieldRow>
        <AssigneeField
          name="policy.default_assignee"
          label="Default assignee"
          nobody="Nobody"
          current={policy.default_assignee}
        />
        <TextField
          name="policy.slots"
          label="Slots"
          type="number"
          min={1}
          placeholder="No limit"
          defaultValue={policy.slots ?? ""}
        />
      </FieldRow>
      <SelectField
        name="policy.consequence"
        label="Checks that every card needs"
        hint="A card can ask for more."
        defaultValue={policy.consequence}
      >
        <Options of={CONSEQUENCES} />
      </SelectField>
      <Checkbox name="review" label="A reviewer must approve every card" defaultChecked={policy.review === "always"} />
      <Checkbox
        name="auto_accept"
        label="Apply a model's proposals without waiting for someone to accept them"
        defaultChecked={policy.auto_accept}
      />
      <EnvironmentFields of={board} />
      <MoreOptions>
        <FieldRow>
          {LIMIT_FIELDS.map(([field, label, hint]) => (
            <TextField
              key={field}
              name={`policy.${field}`}
              label={label}
              hint={hint}
              type="number"
              defaultValue={policy[field]}
              required
            />
          ))}
          <DailyBudgetFields budget={policy} prefix="policy." />
        </FieldRow>
        <TextField
          name="default_workdir"
          label="Default folder"
          hint="For cards that work in a folder and name none."
          defaultValue={board.default_workdir ?? ""}
        />
      </MoreOptions>
    </FormButton>
  );
}
