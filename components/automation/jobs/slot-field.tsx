import { type ReactNode, useState } from "react";
import { AddressField } from "@/components/shared/address-field";
import { LaneField } from "@/components/shared/lane-field";
import { Checkbox, FieldGroup, SelectField, TextField } from "@/components/ui/fields";
import type { FormValues } from "@/components/ui/form-values";
import type { Slot } from "@/lib/model/views/blueprints";

const DAYS = ["Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"];

/** A slot may be named as one of the form's own fields is, such as board. */
export const fieldName = (slot: Slot): string => `values.${slot.name}`;

export function slotValue(form: FormValues, slot: Slot): string {
  const name = fieldName(slot);
  // Blank would bring back the default.
  if (slot.type === "deliver") return form.words(name).join(",") || "none";
  return form.all(name).filter(Boolean).join(",");
}

export function SlotField({ slot, preset }: { slot: Slot; preset?: string | null }): ReactNode {
  const field = {
    name: fieldName(slot),
    label: slot.label,
    hint: slot.help,
    required: !slot.optional && slot.default === null,
  };
  const initial = slot.default ?? "";
  switch (slot.type) {
    case "deliver":
      return <AddressField name={field.name} label={field.label} defaultValue={initial === "none" ? [] : initial} />;
    case "lane":
      return (
        <LaneField {...field} none={field.required ? "Pick a lane" : "The board's default"} current={slot.default} />
      );
    case "weekdays":
      return <Weekdays slot={slot} />;
    case "enum":
      return (
        <SelectField {...field} defaultValue={initial}>
          {slot.default === null && <option value="">Pick one</option>}
          {slot.options.map((option) => (
            <option key={option}>{option}</option>
          ))}
        </SelectField>
      );
    default:
      return <TextField {...field} type={slot.type} defaultValue={preset ?? initial} />;
  }
}

function Weekdays({ slot }: { slot: Slot }): ReactNode {
  const name = fieldName(slot);
  const options = [...new Set([...slot.options, ...(slot.default ? [slot.default] : [])])];
  const [choice, setChoice] = useState(slot.default ?? options[0] ?? "");
  return (
    <>
      <SelectField
        name={name}
        label={slot.label}
        hint={slot.help}
        value={choice}
        onChange={({ target }) => setChoice(target.value)}
      >
        {options.map((option) => (
          <option key={option}>{option}</option>
        ))}
        <option value="">Pick days…</option>
      </SelectField>
      {choice === "" && (
        <FieldGroup legend="On these days">
          <div className="flex flex-wrap gap-x-4 gap-y-2">
            {DAYS.map((day) => (
              <Checkbox key={day} name={name} value={day.toLowerCase()} label={day} />
            ))}
          </div>
        </FieldGroup>
      )}
    </>
  );
}
