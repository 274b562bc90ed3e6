import type { ComponentProps, ReactNode } from "react";
import { useFleet } from "@/components/data/session";
import { SelectField } from "@/components/ui/fields";
import { clip } from "@/lib/model/format";

interface AssigneeFieldProps extends ComponentProps<typeof SelectField> {
  /** The label of the choice that names no one. */
  nobody: string;
  /** Offered even if no lane or person has this name any more. */
  current?: string | null;
}

export function AssigneeField({ nobody, current, ...select }: AssigneeFieldProps): ReactNode {
  const { lanes, people } = useFleet();
  const laneNames = lanes.map((lane) => lane.name);
  const gone = current && !laneNames.includes(current) && !people.includes(current);
  return (
    <SelectField defaultValue={current ?? ""} {...select}>
      <option value="">{nobody}</option>
      {gone && <option value={current}>{current} (unknown)</option>}
      {lanes.length > 0 && (
        <optgroup label="Agents and programs">
          {lanes.map(({ name, description }) => (
            <option key={name} value={name}>
              {description ? `${name} · ${clip(description, 60)}` : name}
            </option>
          ))}
        </optgroup>
      )}
      <optgroup label="People">
        {people
          .filter((name) => !laneNames.includes(name))
          .map((name) => (
            <option key={name} value={name}>
              {name}
            </option>
          ))}
      </optgroup>
    </SelectField>
  );
}
