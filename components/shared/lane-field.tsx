import type { ComponentProps, ReactNode } from "react";
import { useFleet } from "@/components/data/session";
import { SelectField } from "@/components/ui/fields";

interface LaneFieldProps extends ComponentProps<typeof SelectField> {
  /** The label of the choice that names no lane. */
  none: string;
  current?: string | null;
}

export function LaneField({ none, current, ...select }: LaneFieldProps): ReactNode {
  const names = new Set([...useFleet().lanes.map((lane) => lane.name), ...(current ? [current] : [])]);
  return (
    <SelectField defaultValue={current ?? ""} {...select}>
      <option value="">{none}</option>
      {[...names].map((name) => (
        <option key={name}>{name}</option>
      ))}
    </SelectField>
  );
}
