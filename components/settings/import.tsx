import { type ReactNode, useState } from "react";
import { usePerform } from "@/components/data/operations";
import { ActionButton } from "@/components/ui/button";
import { FieldRow, TextField } from "@/components/ui/fields";
import { Form, FormError, type Submit, SubmitButton } from "@/components/ui/form";
import { Section } from "@/components/ui/layout";
import type { Input } from "@/lib/api/operations/types";
import type { ImportReport } from "@/lib/model/views/import";
import { Report } from "./import-report";

/** Import is offered only for what a dry run has just shown. */
export function ImportSettings(): ReactNode {
  const perform = usePerform();
  const [shown, setShown] = useState<{ input: Input<"import.hermes">; report: ImportReport } | null>(null);
  const run = async (input: Input<"import.hermes">, dry_run: boolean): Promise<void> =>
    setShown({ input, report: await perform("import.hermes", { ...input, dry_run }) });
  const rehearse: Submit = (values) => {
    setShown(null);
    const [prefix, timezone] = [values.optional("prefix"), values.optional("timezone")];
    return run({ path: values.text("path").trim(), prefix, timezone }, true);
  };
  return (
    <>
      <Section title="Import from Hermes">
        <p className="text-muted">
          Brings in boards with all their history, profiles and jobs. Hermes’ files are only read, boards arrive paused,
          and a second import adds only what is new.
        </p>
        <Form
          draft="hermes-import"
          submit={rehearse}
          onChange={() => setShown(null)}
          className="panel flex flex-col gap-4 p-4"
        >
          <TextField
            name="path"
            label="Folder on the server"
            hint="The full path of a Hermes home, or of one kanban.db."
            placeholder="/home/me/.hermes"
            required
          />
          <FieldRow>
            <TextField name="prefix" label="Prefix" hint="For several homes: laptop gives laptop-default." />
            <TextField name="timezone" label="Time zone of its jobs" hint="If Hermes’ config.yaml names none." />
          </FieldRow>
          <FormError />
          <div>
            <SubmitButton look={shown ? undefined : "primary"}>Dry run</SubmitButton>
          </div>
        </Form>
      </Section>
      {shown && (
        <Report report={shown.report}>
          {shown.report.dry_run && (
            <ActionButton look="primary" action={() => run(shown.input, false)}>
              Import
            </ActionButton>
          )}
        </Report>
      )}
    </>
  );
}
