import { Network, Plus, X } from "lucide-react";
import { type ReactNode, useRef, useState } from "react";
import { useDraft } from "@/components/data/drafts";
import { usePerform } from "@/components/data/operations";
import { useCan } from "@/components/data/session";
import { AssigneeField } from "@/components/shared/assignee-field";
import { Button } from "@/components/ui/button";
import { Dialog, DialogButton } from "@/components/ui/dialog";
import { FieldRow, MoreOptions, TextArea, TextField } from "@/components/ui/fields";
import { DiscardButton, DraftNotice, Form, FormError, type Submit, SubmitButton } from "@/components/ui/form";
import { fill, valuesOf } from "@/components/ui/form-controls";
import { Steady } from "@/components/ui/steady";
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
  const form = useRef<HTMLFormElement>(null);
  const [count = 2, counted] = useDraft<number>(`swarm-workers:${board}`);
  const rows = Array.from({ length: count }, (_, index) => index);
  const [preview, setPreview] = useState<GraphView>();
  function setCount(next: number | undefined): void {
    counted.write(next);
    setPreview(undefined);
  }
  // Fields are named by their place, so the later ones move up, in the draft too.
  function remove(index: number): void {
    for (const row of rows.slice(index)) {
      for (const part of ["assignee", "title"]) {
        if (form.current)
          fill(form.current, `workers.${row}.${part}`, valuesOf(form.current, `workers.${row + 1}.${part}`));
      }
    }
    setCount(count - 1);
  }
  function finish(): void {
    setCount(undefined);
    onClose();
  }
  const submit: Submit = async (values, key) => {
    const input = {
      board,
      goal: values.text("goal"),
      workers: rows.map((index) => ({
        assignee: values.text(`workers.${index}.assignee`),
        title: values.text(`workers.${index}.title`),
      })),
      verifier: values.text("verifier"),
      synthesizer: values.text("synthesizer"),
      tenant: values.optional("tenant"),
      priority: values.number("priority"),
    };
    if (preview) await perform("cards.swarm", input, key).then(finish);
    else setPreview(await perform("cards.swarm", { ...input, dry_run: true }));
  };
  return (
    <Dialog
      wide
      title="Start a swarm"
      description="Workers run side by side. A verifier checks their results, and only a pass starts the synthesizer."
      onClose={onClose}
    >
      <Form
        ref={form}
        draft={`swarm:${board}`}
        after={preview ? undefined : "keep"}
        className="flex flex-col gap-4"
        submit={submit}
        onChange={() => setPreview(undefined)}
      >
        <DraftNotice onDiscard={() => setCount(undefined)} />
        <TextArea name="goal" label="Goal" rows={2} required markdown />
        {rows.map((index) => (
          <div key={index} className="grid grid-cols-[2fr_3fr_auto] items-end gap-2">
            <AssigneeField name={`workers.${index}.assignee`} label={`Worker ${index + 1}`} {...CHOOSE} />
            <TextField name={`workers.${index}.title`} label={`Task ${index + 1}`} required />
            <Button
              look="quiet"
              aria-label={`Remove worker ${index + 1}`}
              disabled={rows.length === 1}
              onClick={() => remove(index)}
            >
              <X />
            </Button>
          </div>
        ))}
        <Button className="w-fit" onClick={() => setCount(count + 1)}>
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
          <DiscardButton onClick={finish}>Cancel</DiscardButton>
          <Steady identity={preview && "previewed"}>
            <SubmitButton>{preview ? "Start the swarm" : "Preview"}</SubmitButton>
          </Steady>
        </div>
      </Form>
    </Dialog>
  );
}
