import type { ReactNode } from "react";
import { useOperation, usePerform } from "@/components/data/operations";
import { ALL_BOARDS } from "@/components/data/queries";
import { useBoards } from "@/components/data/session";
import { AssigneeField } from "@/components/shared/assignee-field";
import { CONSEQUENCE_WORDS, type Consequence } from "@/components/shared/check-fields";
import { GateBoxes } from "@/components/shared/gate-boxes";
import { LiveRows } from "@/components/shared/live-rows";
import { RepositoryField } from "@/components/shared/repository-field";
import { Row } from "@/components/shared/settings-row";
import { inOrderOf } from "@/components/shared/ticks";
import { Dialog, DialogButton, FormButton } from "@/components/ui/dialog";
import { FieldRow, Options, SelectField, TextArea, TextField } from "@/components/ui/fields";
import type { FormValues } from "@/components/ui/form-values";
import { Section } from "@/components/ui/layout";
import { Link } from "@/components/ui/link";
import { Badge, Notice } from "@/components/ui/notice";
import { Pending } from "@/components/ui/pending";
import { Secret } from "@/components/ui/secret";
import type { Input, Output } from "@/lib/api/operations/types";
import { plural } from "@/lib/model/format";
import type { FormView } from "@/lib/model/forms";
import { QuestionEditor, questionsOf } from "./question-editor";

export function FormSettings(): ReactNode {
  const query = useOperation("forms.list", ALL_BOARDS);
  const perform = usePerform();
  const forms = query.data;
  const add = (
    <FormButton
      button={{ children: "Add a form" }}
      title="Add a form"
      description="Teammates answer its questions. Who does the work, and how it is checked, is settled here."
      verb="Add"
      draft="new-form"
      submit={(values, key) => perform("forms.add", { name: values.text("name"), ...definitionOf(values) }, key)}
    >
      <TextField name="name" label="Name" placeholder="bug-report" hint="Its link is /forms/NAME." required />
      <DefinitionFields />
    </FormButton>
  );
  return (
    <Section title="Forms" actions={add}>
      {!forms && <Pending query={query} />}
      <LiveRows
        of={forms}
        keyOf={({ name }) => name}
        empty={
          <Notice>No forms. A form asks the right questions for one kind of request, and has a link to share.</Notice>
        }
      >
        {(form) => <FormRow form={form} />}
      </LiveRows>
    </Section>
  );
}

function FormRow({ form }: { form: Output<"forms.list">[number] }): ReactNode {
  const perform = usePerform();
  const { name, title, path, board, lane, repo, gates, consequence, fields } = form;
  const defined = useOperation("gates.list", {}).data;
  const broken = defined && gates.some((gate) => !defined.some((other) => other.name === gate));
  const facts = [
    plural(fields.length, "question"),
    board,
    lane ? `to ${lane}` : "to be routed",
    repo && `in ${repo}`,
    ...gates,
    consequence,
  ];
  return (
    <Row
      name={
        <Link href={path} className="hover:underline">
          {title}
        </Link>
      }
      badges={
        form.archived ? <Badge>Its board is archived</Badge> : broken && <Badge tone="danger">A gate was removed</Badge>
      }
      detail={[path, ...facts].filter(Boolean).join(" · ")}
    >
      <DialogButton
        dialog={(onClose) => (
          <Dialog
            title={`Share ${title}`}
            description="It opens for anyone on the board, once they sign in."
            onClose={onClose}
          >
            <Secret label="Link" value={location.origin + path} />
          </Dialog>
        )}
      >
        Share
      </DialogButton>
      <FormButton
        button={{ children: "Edit" }}
        title={`Edit ${title}`}
        description="Cards already made from it stay as they are."
        verb="Save"
        draft={`form-definition:${name}`}
        seen={form}
        submit={(values) => perform("forms.update", { name, ...values.edits(definitionOf(values)) })}
      >
        <DefinitionFields form={form} />
      </FormButton>
      <FormButton
        button={{ look: "quiet", children: "Remove" }}
        title={`Remove ${title}`}
        description="Its link stops working. Cards made from it stay."
        verb="Remove"
        danger
        draft={false}
        seen={{ board, title, fields }}
        submit={({ seen }) => perform("forms.remove", { name, seen })}
      />
    </Row>
  );
}

function DefinitionFields({ form }: { form?: FormView }): ReactNode {
  const boards = useBoards().filter(({ slug, archived }) => !archived || slug === form?.board);
  return (
    <>
      <TextField name="title" label="Title" placeholder="Report a bug" defaultValue={form?.title} required />
      <TextArea name="description" label="What it is for" rows={2} defaultValue={form?.description} />
      <QuestionEditor questions={form?.fields ?? []} />
      <FieldRow>
        <SelectField name="board" label="Board" defaultValue={form?.board}>
          <Options
            of={Object.fromEntries(
              boards.map(({ slug, name, archived }) => [slug, archived ? `${name} (archived)` : name]),
            )}
          />
        </SelectField>
        <AssigneeField name="lane" label="Who does the work" nobody="An orchestrator decides" current={form?.lane} />
      </FieldRow>
      <RepositoryField name="repo" current={form?.repo}>
        <option value="">As the board says</option>
      </RepositoryField>
      <GateBoxes name="gates" legend="Checks that must pass" chosen={form?.gates ?? []} />
      <SelectField name="consequence" label="How much is at stake?" defaultValue={form?.consequence ?? ""}>
        <Options of={{ "": "As the board says", ...CONSEQUENCE_WORDS }} />
      </SelectField>
    </>
  );
}

function definitionOf(values: FormValues): Omit<Input<"forms.add">, "name"> {
  return {
    board: values.text("board"),
    title: values.text("title"),
    description: values.text("description"),
    fields: questionsOf(values),
    lane: values.optional("lane") ?? null,
    repo: values.optional("repo") ?? null,
    gates: inOrderOf(values.seen.gates, values.all("gates")),
    consequence: values.choice<Consequence>("consequence") ?? null,
  };
}
