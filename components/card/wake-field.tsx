import type { ReactNode } from "react";
import { TextField } from "@/components/ui/fields";
import type { FormValues } from "@/components/ui/form-values";
import { epoch } from "@/lib/model/time";

export function WakeField(): ReactNode {
  return (
    <TextField
      name="wake_at"
      label="Wake at"
      type="datetime-local"
      hint="In your time zone. Without a time, it stays until someone unblocks it."
    />
  );
}

export function wakeTimeOf(values: FormValues): number | undefined {
  const time = values.optional("wake_at");
  return time === undefined ? undefined : epoch(new Date(time));
}
