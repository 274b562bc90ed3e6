import type { ReactNode } from "react";
import { toast } from "sonner";
import { useOperation, usePerform } from "@/components/data/operations";
import { LiveRows } from "@/components/shared/live-rows";
import { RemoveButton } from "@/components/shared/remove-button";
import { Row } from "@/components/shared/settings-row";
import { inOrderOf } from "@/components/shared/ticks";
import { ActionButton } from "@/components/ui/button";
import { FormButton } from "@/components/ui/dialog";
import { Checkbox, FieldGroup, FieldRow, Options, SelectField, TextField } from "@/components/ui/fields";
import type { FormValues } from "@/components/ui/form-values";
import { Section } from "@/components/ui/layout";
import { Badge, Notice } from "@/components/ui/notice";
import { Pending } from "@/components/ui/pending";
import type { Input } from "@/lib/api/operations/types";
import {
  ANTHROPIC_OUTPUT_TOKENS,
  describeUsage,
  MODEL_ROLES,
  type ModelApi,
  type ModelRole,
} from "@/lib/model/orchestration";
import type { ModelView } from "@/lib/model/views/orchestration";

const API_LABELS: Record<ModelApi, string> = { openai: "OpenAI-compatible", anthropic: "Anthropic" };
const ROLE_LABELS: Record<ModelRole, string> = {
  specify: "Specify: sharpen a card",
  decompose: "Decompose: split a card between lanes",
  judge: "Judge: read a hand-off’s evidence, and say whether it is done",
  summarise: "Summarise: shorten a long conversation for an agent that has lost it",
};
const PRICES = [
  ["input_price", "Input price"],
  ["output_price", "Output price"],
] as const;
const KEY_NOTE = "Its key stays in the server's environment, and is never stored.";

export function Models(): ReactNode {
  const query = useOperation("models.list", {});
  const perform = usePerform();
  const models = query.data;
  const vacant = MODEL_ROLES.filter((role) => !models?.some((model) => model.roles.includes(role)));
  const add = (
    <FormButton
      button={{ children: "Add a model" }}
      title="Add a model"
      description={KEY_NOTE}
      verb="Add"
      draft="new-model"
      submit={(values, key) => perform("models.add", { name: values.text("name"), ...settingsOf(values) }, key)}
    >
      <TextField name="name" label="Name" required />
      <ModelFields model={{ roles: vacant }} />
    </FormButton>
  );
  return (
    <Section title="Models" actions={add}>
      {!models && <Pending query={query} />}
      <LiveRows
        of={models}
        keyOf={({ name }) => name}
        empty={
          <Notice>
            No models. Muster asks one to judge, sharpen or split a card; agents in lanes bring their own.
          </Notice>
        }
      >
        {(model) => <ModelRow model={model} />}
      </LiveRows>
    </Section>
  );
}

function ModelRow({ model }: { model: ModelView }): ReactNode {
  const perform = usePerform();
  const { name, key_variable } = model;
  const test = async (): Promise<void> => {
    toast.success(`${name} answered (${describeUsage((await perform("models.test", { name })).usage)}).`);
  };
  const badges = (
    <>
      {model.roles.map((role) => (
        <Badge key={role}>{role}</Badge>
      ))}
      {key_variable && !model.key_set && <Badge tone="danger">Key not set</Badge>}
    </>
  );
  const detail = [model.model_id, model.base_url ?? API_LABELS[model.api], key_variable ?? "no key"].join(" · ");
  return (
    <Row name={name} badges={badges} detail={detail}>
      <ActionButton action={test}>Test</ActionButton>
      <FormButton
        button={{ children: "Edit" }}
        title={`Edit ${name}`}
        description={KEY_NOTE}
        verb="Save"
        draft={`model:${name}`}
        seen={model}
        submit={(values) => perform("models.update", { name, ...values.edits(settingsOf(values)) })}
      >
        <ModelFields model={model} />
      </FormButton>
      <RemoveButton
        subject={{ kind: "model", name }}
        title={`Remove ${name}`}
        description="Its roles fall vacant until another model is given them."
        seen={{ model_id: model.model_id, roles: model.roles }}
        remove={(shown, key) => perform("models.remove", { name, ...shown }, key)}
      />
    </Row>
  );
}

function ModelFields({ model }: { model: Partial<ModelView> }): ReactNode {
  return (
    <>
      <FieldRow>
        <SelectField name="api" label="API" defaultValue={model.api}>
          <Options of={API_LABELS} />
        </SelectField>
        <TextField name="model_id" label="Model id" defaultValue={model.model_id} required />
      </FieldRow>
      <TextField
        name="base_url"
        label="Address"
        hint="Such as https://example.com/v1. Left empty, it is OpenAI's or Anthropic's own."
        defaultValue={model.base_url ?? ""}
      />
      {/* People paste the key itself here. */}
      <TextField
        data-secret
        name="key_variable"
        label="Key variable"
        hint="The variable's name, such as OPENAI_API_KEY. Leave it empty if no key is needed."
        defaultValue={model.key_variable ?? ""}
      />
      <FieldRow>
        {PRICES.map(([field, label]) => (
          <TextField
            key={field}
            name={field}
            label={label}
            hint="US dollars for a million tokens."
            type="number"
            min={0}
            step="any"
            placeholder="Unknown"
            defaultValue={model[field] ?? ""}
          />
        ))}
      </FieldRow>
      <TextField
        name="max_output_tokens"
        label="Output limit"
        hint={`The most tokens in one answer, thinking included. Left empty, it is ${ANTHROPIC_OUTPUT_TOKENS.toLocaleString("en")} for Anthropic's API, and otherwise the provider's own.`}
        type="number"
        min={1}
        placeholder="Default"
        defaultValue={model.max_output_tokens ?? ""}
      />
      <FieldGroup legend="Roles">
        {MODEL_ROLES.map((role) => (
          <Checkbox
            key={role}
            name="roles"
            value={role}
            label={ROLE_LABELS[role]}
            defaultChecked={model.roles?.includes(role)}
          />
        ))}
      </FieldGroup>
    </>
  );
}

function settingsOf(values: FormValues): Omit<Input<"models.add">, "name"> {
  return {
    api: values.choice<ModelApi>("api"),
    model_id: values.text("model_id"),
    base_url: values.optional("base_url") ?? null,
    key_variable: values.optional("key_variable")?.trim() ?? null,
    input_price: values.number("input_price") ?? null,
    output_price: values.number("output_price") ?? null,
    max_output_tokens: values.number("max_output_tokens") ?? null,
    roles: inOrderOf(values.seen.roles, values.all<ModelRole>("roles")),
  };
}
