import { type ReactNode, useState } from "react";
import { Checkbox, TextField } from "@/components/ui/fields";
import type { FormValues } from "@/components/ui/form-values";

export function AllowedLanesFields({ allowed = null }: { allowed?: string[] | null }): ReactNode {
  const [limited, setLimited] = useState(allowed !== null);
  return (
    <>
      <Checkbox
        name="limited"
        label="Let it serve only the lanes that I name"
        hint="Otherwise it may serve any lane but those that route or review."
        checked={limited}
        onChange={(event) => setLimited(event.target.checked)}
      />
      {limited && (
        <TextField
          name="allowed_lanes"
          label="Allowed lanes"
          autoCapitalize="none"
          hint="Names, with commas between them. They need not exist yet."
          defaultValue={allowed?.join(", ")}
        />
      )}
    </>
  );
}

export function allowedLanesOf(values: FormValues): string[] | null {
  return values.checked("limited") ? values.words("allowed_lanes") : null;
}
