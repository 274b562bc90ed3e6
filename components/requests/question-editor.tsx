import { ArrowDown, ArrowUp, Plus, Trash2 } from "lucide-react";
import { type ReactNode, useState } from "react";
import { linesOf } from "@/components/shared/lines";
import { Button } from "@/components/ui/button";
import { Checkbox, FieldGroup, FieldRow, Options, SelectField, TextArea, TextField } from "@/components/ui/fields";
import type { FormValues } from "@/components/ui/form-values";
import type { Input } from "@/lib/api/operations/types";
import { hasOptions, type Question, type QuestionType } from "@/lib/model/forms";

const TYPES: Record<QuestionType, string> = {
  text: "A line of text",
  long_text: "Paragraphs",
  number: "A number",
  date: "A date",
  url: "A link",
  choice: "One of several",
  choices: "Any of several",
  checkbox: "Yes or no",
};

interface Slot {
  id: number;
  question?: Question;
}

export function QuestionEditor({ questions }: { questions: Question[] }): ReactNode {
  const [slots, setSlots] = useState<Slot[]>(() => questions.map((question, id) => ({ id, question })));
  const move = (slot: Slot, to: number): void =>
    setSlots(slots.filter((other) => other !== slot).toSpliced(to, 0, slot));
  return (
    <FieldGroup legend="Questions">
      <p className="text-muted text-xs">Every form first asks “What do you want done?”, and takes files.</p>
      {slots.map((slot, index) => (
        <QuestionFields key={slot.id} slot={slot} number={index + 1}>
          <Button look="quiet" aria-label="Move up" disabled={index === 0} onClick={() => move(slot, index - 1)}>
            <ArrowUp />
          </Button>
          <Button
            look="quiet"
            aria-label="Move down"
            disabled={slot === slots.at(-1)}
            onClick={() => move(slot, index + 1)}
          >
            <ArrowDown />
          </Button>
          <Button look="quiet" aria-label="Remove the question" onClick={() => setSlots(slots.toSpliced(index, 1))}>
            <Trash2 />
          </Button>
        </QuestionFields>
      ))}
      <Button
        className="w-fit"
        onClick={() => setSlots([...slots, { id: Math.max(0, ...slots.map(({ id }) => id)) + 1 }])}
      >
        <Plus /> Add a question
      </Button>
    </FieldGroup>
  );
}

function QuestionFields({ slot, number, children }: { slot: Slot; number: number; children: ReactNode }): ReactNode {
  const { id, question } = slot;
  const [type, setType] = useState(question?.type ?? "text");
  return (
    <fieldset aria-label={`Question ${number}`} className="flex min-w-0 flex-col gap-3 rounded-md border p-3">
      <input type="hidden" name="questions" value={id} />
      <input type="hidden" name={`${id}.key`} value={question?.key ?? ""} />
      <FieldRow>
        <TextField name={`${id}.label`} label="Label" defaultValue={question?.label} autoFocus={!question} required />
        <SelectField
          name={`${id}.type`}
          label="Kind of answer"
          value={type}
          onChange={(event) => setType(event.target.value as QuestionType)}
        >
          <Options of={TYPES} />
        </SelectField>
      </FieldRow>
      {hasOptions(type) && (
        <TextArea
          name={`${id}.options`}
          label="Options"
          hint="One a line."
          rows={3}
          defaultValue={question?.options.join("\n")}
          required
        />
      )}
      <TextField name={`${id}.help`} label="Help" defaultValue={question?.help} />
      <div className="flex items-center justify-between">
        <Checkbox name={`${id}.required`} label="Required" defaultChecked={question?.required} />
        <div className="flex">{children}</div>
      </div>
    </fieldset>
  );
}

export function questionsOf(values: FormValues): Input<"forms.add">["fields"] {
  return values.all("questions").map((id) => ({
    key: values.optional(`${id}.key`),
    label: values.text(`${id}.label`),
    type: values.choice<QuestionType>(`${id}.type`),
    options: linesOf(values, `${id}.options`),
    help: values.text(`${id}.help`),
    required: values.checked(`${id}.required`),
  }));
}
