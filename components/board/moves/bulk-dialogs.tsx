import type { ReactNode } from "react";
import { PortDialog } from "@/components/card/transfer/port";
import { AssigneeField } from "@/components/shared/assignee-field";
import { FormDialog } from "@/components/ui/dialog";
import { TextField } from "@/components/ui/fields";
import { plural } from "@/lib/model/format";
import type { CardFace } from "@/lib/model/views/card";
import { CardNames } from "./card-names";
import { draftName, prioritiesOf, stagesOf } from "./seen";
import type { Drops } from "./use-drops";

export interface BulkDialogProps {
  cards: CardFace[];
  change: Drops["change"];
  onClose(): void;
}

export function AssignDialog({ cards, change, onClose }: BulkDialogProps): ReactNode {
  return (
    <FormDialog
      title={`Assign ${plural(cards.length, "card")}`}
      description="A card that is ready starts as soon as its lane has a free slot."
      verb="Assign"
      draft={draftName("assign", cards)}
      seen={stagesOf(cards, true)}
      submit={(values, key) => change(cards, { assignee: values.optional("assignee") ?? null, seen: values.seen }, key)}
      onClose={onClose}
    >
      <AssigneeField name="assignee" label="To" nobody="Nobody" />
      <CardNames cards={cards} />
    </FormDialog>
  );
}

export function CopyDialog({ cards, onClose }: BulkDialogProps): ReactNode {
  return (
    <PortDialog cards={cards} onClose={onClose}>
      <CardNames cards={cards} />
    </PortDialog>
  );
}

export function PriorityDialog({ cards, change, onClose }: BulkDialogProps): ReactNode {
  return (
    <FormDialog
      title={`Set the priority of ${plural(cards.length, "card")}`}
      description="A larger priority goes first."
      verb="Set"
      draft={draftName("priority", cards)}
      seen={prioritiesOf(cards)}
      submit={(values, key) => change(cards, { priority: values.number("priority"), seen: values.seen }, key)}
      onClose={onClose}
    >
      <TextField name="priority" label="Priority" type="number" required />
      <CardNames cards={cards} />
    </FormDialog>
  );
}
