import type { ReactNode } from "react";
import { useOperation } from "@/components/data/operations";
import { Checkbox, FieldGroup } from "@/components/ui/fields";

/** A box for each named gate. One that is chosen but has been removed is shown too, so that saving does not drop it. */
export function GateBoxes({ name, legend, chosen }: { name: string; legend: string; chosen: string[] }): ReactNode {
  const defined = useOperation("gates.list", {}).data;
  const hints = new Map(chosen.map((gate) => [gate, defined && "This gate has been removed."]));
  for (const gate of defined ?? []) hints.set(gate.name, gate.description);
  return (
    hints.size > 0 && (
      <FieldGroup legend={legend}>
        {[...hints.keys()].sort().map((gate) => (
          <Checkbox
            key={gate}
            name={name}
            value={gate}
            label={gate}
            hint={hints.get(gate)}
            defaultChecked={chosen.includes(gate)}
          />
        ))}
      </FieldGroup>
    )
  );
}
