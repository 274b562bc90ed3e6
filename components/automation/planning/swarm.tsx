import { Network, Plus, X } from "lucide-react";
import { type ReactNode, useState } from "react";
import { usePerform } from "@/components/data/operations";
import { useCan } from "@/components/data/session";
import { AssigneeField } from "@/components/shared/assignee-field";
import { Button } from "@/components/ui/button";
import { Dialog, DialogButton } from "@/components/ui/dialog";
import { FieldRow, MoreOptions, TextArea, TextField } from "@/components/ui/fields";
import { Form, FormError, type Submit, SubmitButton } from "@/components/ui/form";
import type { GraphView } from "@/lib/model/views/orchestration";
import { PlannedCards } from "./planned-cards";

const CHOOSE = { nobody: "Choose…", required: true };

export function SwarmButton({ board }: { board: string }): ReactNode {
  if (!useCan("route")) return null;
  return (
    <DialogButton look="quiet" dialog={(onClose) => <SwarmDialog board={board} onClose={onClose} />}>
      <Network />
      Swarm
    </DialogButton>
  );
}

/** The first submission previews, and the second creates. Any edit in between goes back to the first. */
function SwarmDialog({ board, onClose }: { board: string; onClose: () => void }): ReactNode {
  const perform = usePerform();
  const [rows, setRows] = useState([0, 1]);
  const [preview, setPreview] = useState<GraphView>();
  const changeRows = (next: number[]): void => {
    setRows(next);
    setPreview(undefined);
  };
  const submit: Submit = async (values, key) => {
    const input = {
      board,
      goal: values.text("goal"),
      workers: rows.map((_, index) => ({
        assignee: values.text(`workers.${index}.assignee`),
        title: values.text(`workers.${index}.title`),
      })),
      verifier: values.text("verifier"),
      synthesizer: values.text("synthesizer"),
      tenant: values.optional("tenant"),
      priority: values.number("priority"),
    };
    if (preview) await perform("cards.swarm", input, key).then(onClose);
    else setPreview(await perform("cards.swarm", { ...input, dry_run: true }));
  };
  return (
    <Dialog
      wide
      title="Start a swarm"
      description="Workers run side by side. A verifier checks their results, and only a pass starts the synthesizer."
      onClose={onClose}
    >
      <Form className="flex flex-col gap-4" submit={submit} onChange={() => setPreview(undefined)}>
        <TextArea name="goal" label="Goal" rows={2} required />
        {rows.map((row, index) => (
          <div key={row} className="grid grid-cols-[2fr_3fr_auto] items-end gap-2">
            <AssigneeField name={`workers.${index}.assignee`} label={`Worker ${index + 1}`} {...CHOOSE} />
            <TextField name={`workers.${index}.title`} label={`Task ${index + 1}`} required />
            <Button
              look="quiet"
              aria-label={`Remove worker ${index + 1}`}
              disabled={rows.length === 1}
              onClick={() => changeRows(rows.filter((other) => other !== row))}
            >
              <X />
            </Button>
          </div>
        ))}
        <Button className="w-fit" onClick={() => changeRows([...rows, Math.max(...rows) + 1])}>
          <Plus />
          Add a worker
        </Button>
        <FieldRow>
          <AssigneeField name="verifier" label="Verifier" {...CHOOSE} />
          <AssigneeField name="synthesizer" label="Synthesizer" {...CHOOSE} />
        </FieldRow>
        <MoreOptions>
          <FieldRow>
            <TextField name="tenant" label="Tenant" />
            <TextField name="priority" label="Priority" type="number" placeholder="0" />
          </FieldRow>
        </MoreOptions>
        {preview && <PlannedCards board={board} cards={preview.cards} warnings={preview.warnings} />}
        <FormError />
        <div className="flex justify-end gap-2">
          <Button onClick={onClose}>Cancel</Button>
          <SubmitButton>{preview ? "Start the swarm" : "Preview"}</SubmitButton>
        </div>
      </Form>
    </Dialog>
  );
}
