import type { ReactNode } from "react";
import { usePerform, useSeeded } from "@/components/data/operations";
import { FormButton } from "@/components/ui/dialog";
import { FieldRow, TextField } from "@/components/ui/fields";
import type { FormValues } from "@/components/ui/form-values";
import { ZoneField } from "./schedule-fields";

export function JobDefaults(): ReactNode {
  const { model, provider, timezone } = useSeeded("jobs.defaults", {});
  const perform = usePerform();
  function save(values: FormValues, key: string): Promise<unknown> {
    const text = (name: string): string | null => values.optional(name) ?? null;
    return perform(
      "jobs.setDefaults",
      values.edits({ model: text("model"), provider: text("provider"), timezone: text("timezone") }),
      key,
    );
  }
  return (
    <FormButton
      button={{ look: "quiet", children: "Defaults" }}
      title="Defaults for jobs"
      description="A job that pins no model uses this one from its next run."
      verb="Save"
      draft="job-defaults"
      seen={{ model, provider, timezone }}
      submit={save}
    >
      <FieldRow>
        <TextField name="model" label="Model" placeholder="The lane's" defaultValue={model ?? ""} />
        <TextField name="provider" label="Provider" defaultValue={provider ?? ""} />
      </FieldRow>
      <ZoneField
        placeholder="The server's"
        hint="For new jobs from agents and the command line. These pages offer your browser's."
        defaultValue={timezone ?? ""}
      />
    </FormButton>
  );
}
