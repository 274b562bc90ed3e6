import type { ReactNode } from "react";
import { TextArea } from "@/components/ui/fields";
import { Form, FormError, SubmitButton } from "@/components/ui/form";
import { useDraft } from "./draft";

interface ReplyFormProps {
  /** Under which its draft is kept. */
  name: string;
  label: string;
  verb: string;
  required?: boolean;
  send(text: string, idempotencyKey: string): Promise<unknown>;
  /** Other things to do, beside the button that sends. */
  children?: ReactNode;
}

/** One box and one button. What is typed outlasts a reload, and a look at another entry. */
export function ReplyForm({ name, label, verb, required, send, children }: ReplyFormProps): ReactNode {
  const draft = useDraft(name);
  return (
    <Form
      ref={draft.form}
      after="reset"
      onChange={() => draft.save()}
      submit={(values, key) => send(values.text("reply"), key).then(draft.clear)}
      className="flex flex-col gap-2"
    >
      <TextArea name="reply" label={label} hideLabel placeholder={label} rows={2} required={required} />
      <FormError />
      <div className="flex flex-wrap justify-end gap-2">
        {children}
        <SubmitButton>{verb}</SubmitButton>
      </div>
    </Form>
  );
}
