import { ArrowDown, ArrowUp, Plus, Trash2 } from "lucide-react";
import { type ReactNode, useRef, useState } from "react";
import { newIdempotencyKey } from "@/components/data/api";
import { linesOf } from "@/components/shared/lines";
import { Button } from "@/components/ui/button";
import { Checkbox, FieldGroup, FieldRow, Options, SelectField, TextArea, TextField } from "@/components/ui/fields";
import { fill } from "@/components/ui/form-controls";
import type { FormValues } from "@/components/ui/form-values";
import { Steady } from "@/components/ui/steady";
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

/** Starts the id of a question that has no key yet. No key does. */
const NEW = "+";

export function QuestionEditor({ questions: current }: { questions: Question[] }): ReactNode {
  const [questions] = useState(current);
  // Their order is a field, so that the form's draft keeps the questions that were added, moved or removed.
  const [order, setOrder] = useState(questions.map(({ key }) => key).join(" "));
  const field = useRef<HTMLInputElement>(null);
  const ids = order.split(" ").filter(Boolean);
  const arrange = (next: string[]): void => {
    if (field.current?.form) fill(field.current.form, "questions", [next.join(" ")]);
  };
  const move = (id: string, to: number): void => arrange(ids.filter((other) => other !== id).toSpliced(to, 0, id));
  return (
    <FieldGroup legend="Questions">
      <input ref={field} hidden name="questions" value={order} onChange={({ target }) => setOrder(target.value)} />
      <p className="text-muted text-xs">Every form first asks “What do you want done?”, and takes files.</p>
      {ids.map((id, index) => (
        <QuestionFields key={id} id={id} question={questions.find(({ key }) => key === id)} number={index + 1}>
          <Button look="quiet" aria-label="Move up" disabled={index === 0} onClick={() => move(id, index - 1)}>
            <ArrowUp />
          </Button>
          <Button look="quiet" aria-label="Move down" disabled={id === ids.at(-1)} onClick={() => move(id, index + 1)}>
            <ArrowDown />
          </Button>
          <Steady identity={String(ids.length)}>
            <Button look="quiet" aria-label="Remove the question" onClick={() => arrange(ids.toSpliced(index, 1))}>
              <Trash2 />
            </Button>
          </Steady>
        </QuestionFields>
      ))}
      <Button className="w-fit" onClick={() => arrange([...ids, NEW + newIdempotencyKey()])}>
        <Plus /> Add a question
      </Button>
    </FieldGroup>
  );
}

interface QuestionProps {
  id: string;
  question?: Question;
  number: number;
  children: ReactNode;
}

function QuestionFields({ id, question, number, children }: QuestionProps): ReactNode {
  const [type, setType] = useState(question?.type ?? "text");
  return (
    <fieldset aria-label={`Question ${number}`} className="flex min-w-0 flex-col gap-3 rounded-md border p-3">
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
      <TextArea name={`${id}.help`} label="Help" rows={1} defaultValue={question?.help} />
      <div className="flex items-center justify-between">
        <Checkbox name={`${id}.required`} label="Required" defaultChecked={question?.required} />
        <div className="flex">{children}</div>
      </div>
    </fieldset>
  );
}

export function questionsOf(values: FormValues): Input<"forms.add">["fields"] {
  return values.words("questions").map((id) => ({
    key: id.startsWith(NEW) ? undefined : id,
    label: values.text(`${id}.label`),
    type: values.choice<QuestionType>(`${id}.type`),
    options: linesOf(values, `${id}.options`),
    help: values.text(`${id}.help`),
    required: values.checked(`${id}.required`),
  }));
}
