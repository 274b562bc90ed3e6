import type { ReactNode } from "react";
import { Checkbox, FieldGroup, SelectField, TextArea, TextField } from "@/components/ui/fields";
import type { FormValues } from "@/components/ui/form-values";
import type { Answer, Question } from "@/lib/model/forms";

/** As the server names the field in a refusal. */
function nameOf({ key }: Question): string {
  return `answers.${key}`;
}

export function QuestionField({ question }: { question: Question }): ReactNode {
  const { type, required, help, options } = question;
  const label = required || type === "checkbox" ? question.label : `${question.label} (optional)`;
  const field = { name: nameOf(question), label, hint: help && <bdi>{help}</bdi>, required };
  switch (type) {
    case "long_text":
      return <TextArea {...field} rows={3} markdown />;
    case "checkbox":
      return <Checkbox {...field} />;
    case "choice":
      return (
        <SelectField {...field}>
          <option value="">Choose…</option>
          {options.map((option) => (
            <option key={option} value={option}>
              {option}
            </option>
          ))}
        </SelectField>
      );
    case "choices":
      return (
        <FieldGroup legend={label}>
          {options.map((option) => (
            <Checkbox key={option} name={field.name} value={option} label={option} />
          ))}
          {help && <p className="text-muted text-xs">{field.hint}</p>}
        </FieldGroup>
      );
    default:
      return (
        <TextField {...field} type={type} step={type === "number" ? "any" : undefined} markdown={type === "text"} />
      );
  }
}

export function answersOf(questions: Question[], values: FormValues): Record<string, Answer> {
  const answerTo = (question: Question): Answer => {
    if (question.type === "checkbox") return values.checked(nameOf(question));
    return question.type === "choices" ? values.all(nameOf(question)) : values.text(nameOf(question));
  };
  return Object.fromEntries(questions.map((question) => [question.key, answerTo(question)]));
}
