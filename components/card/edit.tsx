import { Pencil } from "lucide-react";
import { type ReactNode, useState } from "react";
import { usePerform } from "@/components/data/operations";
import type { CardDetails } from "@/components/data/queries";
import { DialogButton, FormDialog } from "@/components/ui/dialog";
import { Checkbox, FieldRow, TextArea, TextField } from "@/components/ui/fields";
import type { Submit } from "@/components/ui/form";
import type { CardView } from "@/lib/model/views/card";
import { useStanding } from "./standing";

export function EditButton({ card }: { card: CardDetails }): ReactNode {
  return (
    useStanding(card).tends && (
      <DialogButton look="quiet" dialog={(onClose) => <EditDialog card={card} onClose={onClose} />}>
        <Pencil /> Edit
      </DialogButton>
    )
  );
}

function EditDialog({ card, onClose }: { card: CardDetails; onClose: () => void }): ReactNode {
  const [{ task, needs_review }] = useState(card);
  const perform = usePerform();
  // As the fields hold them: a browser drops line breaks from a title, and carriage returns from a body.
  const before = {
    title: task.title.replace(/[\r\n]+/g, " "),
    body: task.body?.replace(/\r\n?/g, "\n") || null,
    priority: task.priority,
    tenant: task.tenant,
    review: needs_review,
  };
  const submit: Submit = async (values, key) => {
    const after: typeof before = {
      title: values.text("title"),
      body: values.optional("body") ?? null,
      priority: values.number("priority") ?? 0,
      tenant: values.optional("tenant") ?? null,
      review: values.checked("review"),
    };
    // Only what changed is sent, so that someone else's edit of another field stands.
    const edits = Object.entries(after).filter(([field, value]) => before[field as keyof typeof before] !== value);
    if (edits.length > 0) await perform("cards.edit", { id: task.id, ...Object.fromEntries(edits) }, key);
  };
  return (
    <FormDialog
      title="Edit the card"
      description="A worker that has already started does not see the change."
      verb="Save"
      submit={submit}
      onClose={onClose}
    >
      <TextField name="title" label="Title" defaultValue={before.title} required />
      <TextArea name="body" label="Details" defaultValue={before.body ?? ""} rows={8} />
      <PriorityAndTenant card={task} />
      <Checkbox name="review" label="A reviewer must approve the result" defaultChecked={needs_review} />
    </FormDialog>
  );
}

export function PriorityAndTenant({ card }: { card?: Pick<CardView, "priority" | "tenant"> }): ReactNode {
  return (
    <FieldRow>
      <TextField
        name="priority"
        label="Priority"
        type="number"
        defaultValue={card?.priority ?? 0}
        hint="A larger number goes first."
      />
      <TextField
        name="tenant"
        label="Tenant"
        defaultValue={card?.tenant ?? ""}
        hint="The customer or team that it is for."
      />
    </FieldRow>
  );
}
