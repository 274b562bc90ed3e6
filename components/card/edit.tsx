import type { ReactNode } from "react";
import { FieldRow, TextField } from "@/components/ui/fields";
import type { CardView } from "@/lib/model/views/card";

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
